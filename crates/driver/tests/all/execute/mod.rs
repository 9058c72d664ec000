//! The executor, driven through the model, against values in closed form.

mod compute;
mod draws;
mod passes;
pub mod rig;
mod transfers;
mod vertices;
