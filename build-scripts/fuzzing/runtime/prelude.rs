// Included by every generated Rust file. The containers' elements lie in the
// driver's guarded memory, so they are never freed.

use std::ops::{Index, IndexMut};
use std::panic::{catch_unwind, set_hook, AssertUnwindSafe};
use std::sync::Mutex;

#[repr(C)]
struct Array {
    data: *mut u8,
    length: usize,
    rows: *const *mut u8,
    row_lengths: *const usize,
    row_count: usize,
}

#[repr(C)]
struct Inputs {
    sizes: [i64; 12],
    arrays: [Array; 8],
    message: [u8; 256],
}

pub struct Matrix<T> {
    cells: Vec<T>,
    columns: usize,
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;
    fn index(&self, (i, j): (usize, usize)) -> &T {
        &self.cells[i * self.columns + j]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        &mut self.cells[i * self.columns + j]
    }
}

unsafe fn placed<T>(data: *mut u8, length: usize) -> Vec<T> {
    Vec::from_raw_parts(data.cast(), length, length)
}

impl Array {
    fn slice<T>(&self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.data.cast(), self.length)
    }

    #[inline(never)]
    unsafe fn vector<T>(&self) -> *mut Vec<T> {
        Box::into_raw(Box::new(placed(self.data, self.length)))
    }

    #[inline(never)]
    unsafe fn matrix<T>(&self, columns: i64) -> *mut Matrix<T> {
        Box::into_raw(Box::new(Matrix {
            cells: placed(self.data, self.length),
            columns: columns as usize,
        }))
    }

    #[inline(never)]
    unsafe fn nested<T>(&self) -> *mut Vec<Vec<T>> {
        let row = |i| placed(*self.rows.add(i), *self.row_lengths.add(i));
        Box::into_raw(Box::new((0..self.row_count).map(row).collect()))
    }
}

fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a {
        b
    } else {
        a
    }
}

fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a {
        b
    } else {
        a
    }
}

/// Runs a kernel, and leaves the text and the place of its panic in `message`.
#[inline(never)]
fn guard(inputs: &mut Inputs, kernel: fn(&Inputs)) {
    static PANIC: Mutex<String> = Mutex::new(String::new());
    set_hook(Box::new(|info| *PANIC.lock().unwrap() = info.to_string()));
    if catch_unwind(AssertUnwindSafe(|| kernel(inputs))).is_err() {
        let text = PANIC.lock().unwrap().replace('\n', " ");
        let tail = &text.as_bytes()[text.len().saturating_sub(255)..];
        inputs.message[..tail.len()].copy_from_slice(tail);
    }
}
