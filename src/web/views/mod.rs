//! One file for each section of the page. Each decodes only the fields that it shows.

pub mod audit;
pub mod overview;
pub mod problems;
pub mod proposals;
pub mod queue;
