//! Kernels in the IR's text form, for what a CUDA program cannot show: faults by line, pauses, the
//! order in which lanes run, and what an observer hears. The conformance cases test the rest.

mod device;
mod lanes;
mod memory;
mod waiting;
