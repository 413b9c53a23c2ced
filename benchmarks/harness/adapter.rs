//! Exports the Rust kernel in the file $KERNEL to the timer. Each parameter is
//! built from its type: an integer takes the next size, anything else the next
//! array. Containers are filled before the clock starts and copied back after
//! it stops.

#![allow(dead_code)]

mod matrix;
#[forbid(unsafe_code)]
mod kernel {
    include!(env!("KERNEL"));
}

use matrix::Matrix;
use std::hint::black_box;

#[repr(C)]
struct Array {
    data: *mut u8,
    rows: usize,
    bytes: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Call {
    sizes: *const i32,
    arrays: *const Array,
    repeats: usize,
    tick: extern "C" fn(),
}

impl Call {
    unsafe fn next_size(&mut self) -> i32 {
        self.sizes = self.sizes.add(1);
        *self.sizes.sub(1)
    }
    unsafe fn next_array(&mut self) -> &'static Array {
        self.arrays = self.arrays.add(1);
        &*self.arrays.sub(1)
    }
}

impl Array {
    unsafe fn cells<T>(&self) -> &'static mut [T] {
        std::slice::from_raw_parts_mut(self.data.cast(), self.bytes / size_of::<T>())
    }
    fn columns<T>(&self) -> usize {
        self.bytes / self.rows / size_of::<T>()
    }
}

trait Number: Copy + 'static {}
impl Number for f32 {}
impl Number for f64 {}
impl Number for i32 {}

/// What a kernel's reference parameter may point to.
trait Container {
    unsafe fn load(array: &Array) -> *mut Self;
    /// Copies the contents back and frees what `load` allocated.
    unsafe fn store(_this: *mut Self, _array: &Array) {}
}

impl<T: Number> Container for [T] {
    unsafe fn load(array: &Array) -> *mut Self {
        array.cells()
    }
}

impl<T, const N: usize> Container for [T; N] {
    unsafe fn load(array: &Array) -> *mut Self {
        assert_eq!(array.bytes, size_of::<Self>());
        array.data.cast()
    }
}

impl<T: Number> Container for Vec<T> {
    unsafe fn load(array: &Array) -> *mut Self {
        Box::into_raw(Box::new(array.cells().to_vec()))
    }
    unsafe fn store(this: *mut Self, array: &Array) {
        array.cells().copy_from_slice(&Box::from_raw(this));
    }
}

impl<T: Number> Container for Vec<Vec<T>> {
    unsafe fn load(array: &Array) -> *mut Self {
        let rows = array.cells().chunks(array.columns::<T>());
        Box::into_raw(Box::new(rows.map(<[T]>::to_vec).collect()))
    }
    unsafe fn store(this: *mut Self, array: &Array) {
        array.cells().copy_from_slice(&Box::from_raw(this).concat());
    }
}

impl<T: Number> Container for Matrix<T> {
    unsafe fn load(array: &Array) -> *mut Self {
        Box::into_raw(Box::new(Matrix {
            rows: array.rows,
            columns: array.columns::<T>(),
            cells: array.cells().to_vec(),
        }))
    }
    unsafe fn store(this: *mut Self, array: &Array) {
        array.cells().copy_from_slice(&Box::from_raw(this).cells);
    }
}

struct Loaded<C: Container + ?Sized>(*mut C, &'static Array);

impl<C: Container + ?Sized> Loaded<C> {
    unsafe fn new(call: &mut Call) -> Self {
        let array = call.next_array();
        Self(C::load(array), array)
    }
}

impl<C: Container + ?Sized> Drop for Loaded<C> {
    fn drop(&mut self) {
        unsafe { C::store(self.0, self.1) }
    }
}

trait Parameter {
    type Held;
    unsafe fn hold(call: &mut Call) -> Self::Held;
    unsafe fn pass(held: &Self::Held) -> Self;
}

macro_rules! parameter {
    ($integer:ty) => {
        impl Parameter for $integer {
            type Held = Self;
            unsafe fn hold(call: &mut Call) -> Self {
                call.next_size() as Self
            }
            unsafe fn pass(held: &Self) -> Self {
                *held
            }
        }
    };
}
parameter!(usize);
parameter!(u32);

impl<C: Container + ?Sized> Parameter for &C {
    type Held = Loaded<C>;
    unsafe fn hold(call: &mut Call) -> Loaded<C> {
        Loaded::new(call)
    }
    unsafe fn pass(held: &Loaded<C>) -> Self {
        &*held.0
    }
}

impl<C: Container + ?Sized> Parameter for &mut C {
    type Held = Loaded<C>;
    unsafe fn hold(call: &mut Call) -> Loaded<C> {
        Loaded::new(call)
    }
    unsafe fn pass(held: &Loaded<C>) -> Self {
        &mut *held.0
    }
}

trait Kernel<Parameters> {
    unsafe fn measure(&self, call: Call);
}

/// Implements `Kernel` for functions of up to as many parameters as are listed.
macro_rules! kernels {
    () => {};
    ($first:ident $($rest:ident)*) => {
        kernels!(@ $first $($rest)*);
        kernels!($($rest)*);
    };
    (@ $($p:ident)*) => {
        impl<K: Fn($($p),*), $($p: Parameter),*> Kernel<($($p,)*)> for K {
            #[allow(non_snake_case)]
            unsafe fn measure(&self, mut call: Call) {
                // Nothing about the arguments gets past an opaque pointer.
                let opaque = black_box(self as &dyn Fn($($p),*));
                $(let $p = $p::hold(&mut call);)*
                (call.tick)();
                for _ in 0..call.repeats {
                    opaque($($p::pass(&$p)),*);
                }
                (call.tick)();
            }
        }
    };
}
kernels!(A B C D E F G);

#[no_mangle]
unsafe extern "C" fn run(call: &Call) {
    kernel::kernel.measure(*call);
}
