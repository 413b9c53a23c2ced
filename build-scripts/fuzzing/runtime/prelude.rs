// Included by every generated Rust file. The containers' elements lie in the
// driver's guarded memory, so they are never freed.

use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};
use std::panic::{catch_unwind, set_hook, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::Mutex;

#[repr(C)]
struct Array {
    data: *mut u8,
    length: usize,
    rows: *const *mut u8,
    row_lengths: *const usize,
    row_count: usize,
    table_end: *mut u8,
}

#[repr(C)]
struct Inputs {
    sizes: [i64; 13],
    arrays: [Array; 8],
    message: [u8; 256],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point<T> {
    x: T,
    y: T,
    z: T,
}

type i8x3 = Point<i8>;
type u8x3 = Point<u8>;
type i16x3 = Point<i16>;
type u16x3 = Point<u16>;
type i32x3 = Point<i32>;
type u32x3 = Point<u32>;
type i64x3 = Point<i64>;
type u64x3 = Point<u64>;
type f32x3 = Point<f32>;
type f64x3 = Point<f64>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Complex<T>(T, T);

type c32 = Complex<f32>;
type c64 = Complex<f64>;

fn make_c32(x: f32) -> c32 {
    Complex(x, 0.0)
}

fn make_c64(x: f64) -> c64 {
    Complex(x, 0.0)
}

fn real<T>(z: Complex<T>) -> T {
    z.0
}

fn conj<T: Neg<Output = T>>(z: Complex<T>) -> Complex<T> {
    Complex(z.0, -z.1)
}

impl<T: Add<Output = T>> Add for Complex<T> {
    type Output = Self;
    fn add(self, z: Self) -> Self {
        Complex(self.0 + z.0, self.1 + z.1)
    }
}

impl<T: Sub<Output = T>> Sub for Complex<T> {
    type Output = Self;
    fn sub(self, z: Self) -> Self {
        Complex(self.0 - z.0, self.1 - z.1)
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Mul for Complex<T> {
    type Output = Self;
    fn mul(self, z: Self) -> Self {
        Complex(self.0 * z.0 - self.1 * z.1, self.0 * z.1 + self.1 * z.0)
    }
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
    let data = NonNull::new(data.cast()).unwrap_or(NonNull::dangling());
    Vec::from_raw_parts(data.as_ptr(), length, length)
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
        let table = self.table_end.cast::<Vec<T>>().sub(self.row_count);
        for i in 0..self.row_count {
            let row = placed(*self.rows.add(i), *self.row_lengths.add(i));
            table.add(i).write(row);
        }
        Box::into_raw(Box::new(placed(table.cast(), self.row_count)))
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

fn overflows(a: i64, b: i64) -> bool {
    a.checked_add(b).is_none()
}

// Two builds that agree take the same number of tickets, so none is reset.
static TICKETS: AtomicU32 = AtomicU32::new(0);

fn volatile_ticket() -> u32 {
    let next = TICKETS.as_ptr();
    // SAFETY: kernels run on one thread.
    unsafe {
        let ticket = next.read_volatile();
        next.write_volatile(ticket.wrapping_add(1));
        ticket % 251
    }
}

fn atomic_ticket() -> u32 {
    TICKETS.fetch_add(1, Ordering::Relaxed) % 251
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
