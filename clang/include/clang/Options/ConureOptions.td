//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The flags that Conure adds. A change here recompiles the whole driver.
//
//===----------------------------------------------------------------------===//

let Group = f_Group, Visibility = [ClangOption, CLOption, CC1Option] in {

def fpolly : Flag<["-"], "fpolly">,
  HelpText<"Optimize loop nests at -O2 and -O3 (default)">;
def fno_polly : Flag<["-"], "fno-polly">,
  HelpText<"Leave loop nests as LLVM alone would">;
def fpolly_EQ : Joined<["-"], "fpolly=">, MetaVarName<"<list>">,
  HelpText<"Optimize loop nests with these settings; 'help' lists them">;

def fpass_pipeline_EQ : Joined<["-"], "fpass-pipeline=">, MetaVarName<"<file>">,
  HelpText<"Replace the optimization pipeline with the one in <file>">;
def fprint_pass_pipeline : Flag<["-"], "fprint-pass-pipeline">,
  HelpText<"Print the optimization pipeline as a file for -fpass-pipeline=">;

def fopenmp_transfer_opt : Flag<["-"], "fopenmp-transfer-opt">,
  HelpText<"Remove and hide OpenMP offload transfers at -O2 and -O3 (default)">;
def fno_openmp_transfer_opt : Flag<["-"], "fno-openmp-transfer-opt">,
  HelpText<"Keep every OpenMP offload transfer as it is written">;

} // let Group = f_Group

let Group = sycl_Group, Visibility = [ClangOption, CLOption, CC1Option] in {

def fintelfpga : Flag<["-"], "fintelfpga">,
  HelpText<"Compile SYCL device code for an FPGA">;
def fsycl_targets_EQ : CommaJoined<["-"], "fsycl-targets=">,
  MetaVarName<"<targets>">,
  HelpText<"Compile SYCL device code for these targets">;
def fsycl_link : Flag<["-"], "fsycl-link">,
  HelpText<"Link SYCL device code only">;
def fsycl_link_EQ : Joined<["-"], "fsycl-link=">, MetaVarName<"<stage>">,
  HelpText<"Ask the FPGA vendor's back end to stop at <stage>">;
def reuse_exe_EQ : Joined<["-"], "reuse-exe=">, MetaVarName<"<file>">,
  HelpText<"Ask the FPGA vendor's back end to reuse the bitstream in <file>">;
def Xs : Joined<["-"], "Xs">, MetaVarName<"<arg>">,
  HelpText<"Pass -<arg> to the FPGA vendor's back end">;
def Xs_separate : Separate<["-"], "Xs">, MetaVarName<"<arg>">,
  HelpText<"Pass <arg> to the FPGA vendor's back end">;

} // let Group = sycl_Group
