//! The matrix type that Rust programs write for themselves.

use std::ops::{Index, IndexMut};

pub struct Matrix<T> {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<T>,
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
