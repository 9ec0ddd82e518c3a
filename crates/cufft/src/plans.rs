//! Plans behind their handles. We take working memory from the host, so a plan needs no work area.

use std::sync::Arc;

use crate::api::*;
use crate::shape::Shape;
use crate::transform::{self, Run};

static PLANS: Handles<Plan> = Handles::new(|| CUFFT_INVALID_PLAN.because("no plan has this handle"));

#[derive(Clone, Default)]
struct Plan {
    stream: CUstream,
    made: Option<Made>,
}

#[derive(Clone)]
struct Made {
    kind: cufftType,
    cost: f64,
    transform: Arc<dyn Run>,
}

impl Made {
    fn new(shape: &Shape) -> Result<Self> {
        let cost = shape.count() * (8.0 + 2.0 * shape.count().log2());
        Ok(Self { kind: shape.kind, cost, transform: transform::plan(shape)? })
    }
}

fn with<R>(handle: cufftHandle, work: impl FnOnce(&mut Plan) -> Result<R>) -> Result<R> {
    PLANS.with(handle as usize, work)
}

fn made(handle: cufftHandle) -> Result<(CUstream, Made)> {
    let unmade = || CUFFT_INVALID_PLAN.because("the plan has been created but not made");
    with(handle, |plan| Ok((plan.stream, plan.made.clone().ok_or_else(unmade)?)))
}

pub fn version(version: Out<i32>) -> Result<()> {
    version.write(CUFFT_VERSION as i32)
}

pub fn property(which: libraryPropertyType, value: Out<i32>) -> Result<()> {
    which.write([CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH], value)
}

pub fn create(handle: Out<cufftHandle>) -> Result<()> {
    handle.required()?.write(PLANS.add(Plan::default()) as cufftHandle)
}

pub fn new(handle: Out<cufftHandle>, shape: Result<Shape>) -> Result<()> {
    let (handle, made) = (handle.required()?, Some(Made::new(&shape?)?));
    handle.write(PLANS.add(Plan { made, ..Plan::default() }) as cufftHandle)
}

pub fn destroy(handle: cufftHandle) -> Result<()> {
    PLANS.remove(handle as usize)
}

pub fn set_stream(handle: cufftHandle, stream: CUstream) -> Result<()> {
    with(handle, |plan| {
        plan.stream = stream;
        Ok(())
    })
}

/// For a setting of the work area.
pub fn ignore<T>(handle: cufftHandle, _setting: T) -> Result<()> {
    with(handle, |_| Ok(()))
}

pub fn work_size(handle: cufftHandle, size: Out<usize>) -> Result<()> {
    made(handle).and_then(|_| size.write(0))
}

pub fn estimate(shape: Result<Shape>, size: Out<usize>) -> Result<()> {
    shape.and_then(|_| size.write(0))
}

pub fn measure(handle: cufftHandle, shape: Result<Shape>, size: Out<usize>) -> Result<()> {
    with(handle, |_| estimate(shape, size))
}

pub fn make(handle: cufftHandle, shape: Result<Shape>, size: Out<usize>) -> Result<()> {
    with(handle, |plan| {
        if plan.made.is_some() {
            return Err(CUFFT_INVALID_PLAN.because("the plan has been made already"));
        }
        plan.made = Some(Made::new(&shape?)?);
        size.write_optional(0);
        Ok(())
    })
}

pub fn many<I: Copy + Into<i64>, const MAKES: bool>(
    handle: cufftHandle, rank: i32, lengths: Out<I>, inembed: Out<I>, istride: I, idist: I, onembed: Out<I>,
    ostride: I, odist: I, kind: cufftType, batch: I, size: Out<usize>,
) -> Result<()> {
    let shape =
        Shape::many(rank, lengths, [(inembed, istride, idist), (onembed, ostride, odist)], kind, batch);
    if MAKES { make(handle, shape, size) } else { measure(handle, shape, size) }
}

pub fn many_typed<const MAKES: bool>(
    handle: cufftHandle, rank: i32, lengths: Out<i64>, inembed: Out<i64>, istride: i64, idist: i64,
    input: cudaDataType, onembed: Out<i64>, ostride: i64, odist: i64, output: cudaDataType, batch: i64,
    size: Out<usize>, _execution: cudaDataType,
) -> Result<()> {
    let kind = match (input, output) {
        (CUDA_C_32F, CUDA_C_32F) => CUFFT_C2C,
        (CUDA_R_32F, CUDA_C_32F) => CUFFT_R2C,
        (CUDA_C_32F, CUDA_R_32F) => CUFFT_C2R,
        (CUDA_C_64F, CUDA_C_64F) => CUFFT_Z2Z,
        (CUDA_R_64F, CUDA_C_64F) => CUFFT_D2Z,
        (CUDA_C_64F, CUDA_R_64F) => CUFFT_Z2D,
        _ => return Err(Error::unsupported(format_args!("a transform from {input:?} to {output:?}"))),
    };
    many::<i64, MAKES>(
        handle, rank, lengths, inembed, istride, idist, onembed, ostride, odist, kind, batch, size,
    )
}

pub fn execute<I, O>(
    handle: cufftHandle, kind: cufftType, input: Out<I>, output: Out<O>, direction: i32,
) -> Result<()> {
    let (stream, Made { kind: planned, cost, transform }) = made(handle)?;
    let (input, output) = (input.required()?.address(), output.required()?.address());
    if kind != planned {
        return Err(CUFFT_INVALID_VALUE.because(format!("the plan is for {planned:?}")).aloud());
    } else if direction.unsigned_abs() != 1 {
        return Err(CUFFT_INVALID_VALUE.because("the direction is neither CUFFT_FORWARD nor CUFFT_INVERSE"));
    }
    enqueue(stream, cost, move |device| transform.run(device, input, output, direction != CUFFT_FORWARD))
}

pub fn execute_any(
    handle: cufftHandle, input: Out<c_void>, output: Out<c_void>, direction: i32,
) -> Result<()> {
    let kind = made(handle)?.1.kind;
    let direction = match kind {
        CUFFT_R2C | CUFFT_D2Z => CUFFT_FORWARD,
        CUFFT_C2R | CUFFT_Z2D => -CUFFT_FORWARD,
        _ => direction,
    };
    execute(handle, kind, input, output, direction)
}
