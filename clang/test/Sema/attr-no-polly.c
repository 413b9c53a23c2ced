// RUN: %clang_cc1 -fsyntax-only -verify %s

// expected-error@+1 {{only applies to functions and statements}}
[[clang::no_polly]] int variable;

// expected-error@+1 {{takes no arguments}}
__attribute__((no_polly(1))) void function(void);
