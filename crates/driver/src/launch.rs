//! Kernel launches: gathers a launch's shape and arguments from the forms in which the API takes them.

use warploom_api::*;
use warploom_device::{Arguments, Function, Launch, Shape, invalid, require};

use crate::action::Action;
use crate::graph::capture;
use crate::{code, event, stream, texture_reference};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuLaunchKernel => |function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra| {
            let shape = Shape { grid: [gx, gy, gz], block: [bx, by, bz], dynamic_shared: shared, cooperative: false };
            launch(function, shape, stream, arguments, extra)
        },
        cuLaunchCooperativeKernel => |function, gx, gy, gz, bx, by, bz, shared, stream, arguments| {
            let shape = Shape { grid: [gx, gy, gz], block: [bx, by, bz], dynamic_shared: shared, cooperative: true };
            launch(function, shape, stream, arguments, Out::NULL)
        },
        cuLaunchKernelEx => launch_extended;
        ..rest
    }
}

/// A `void **`.
pub type Pointers<'a> = Out<'a, Out<'static, c_void>>;

fn launch(
    handle: CUfunction,
    shape: Shape,
    stream: CUstream,
    arguments: Pointers,
    extra: Pointers,
) -> Result<()> {
    submit(handle, shape, stream, |function| gather(function, arguments, extra))
}

/// Queues a launch with the arguments that `arguments` finds for its function.
pub fn submit(
    handle: CUfunction,
    shape: Shape,
    stream: CUstream,
    arguments: impl FnOnce(&Function) -> Result<Arguments>,
) -> Result<()> {
    let stream = stream::get(stream)?;
    let function = code::function(handle, stream.context())?;
    if function.context().id() != stream.context().id() {
        return Err(
            CUDA_ERROR_INVALID_HANDLE.because("the kernel and the stream belong to different contexts")
        );
    }
    let arguments = arguments(&function)?;
    texture_reference::refresh(handle)?;
    let launch = Launch::new(function, shape, arguments).inspect_err(|_| capture::invalidate(&stream))?;
    stream.enqueue(Action::Kernel(launch, handle))
}

fn launch_extended(
    config: In<CUlaunchConfig>,
    function: CUfunction,
    arguments: Pointers,
    extra: Pointers,
) -> Result<()> {
    let config = config.read()?;
    let mut shape = Shape {
        grid: [config.gridDimX, config.gridDimY, config.gridDimZ],
        block: [config.blockDimX, config.blockDimY, config.blockDimZ],
        dynamic_shared: config.sharedMemBytes,
        cooperative: false,
    };
    let mut events = Vec::new();
    for CUlaunchAttribute { id, value, .. } in config.attrs.slice(config.numAttrs as usize)? {
        match *id {
            CU_LAUNCH_ATTRIBUTE_COOPERATIVE => shape.cooperative = value.cooperative() != 0,
            // These may be recorded earlier than the kernel's end, and need not be.
            CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT => events.push(value.programmaticEvent().event),
            CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT => events.push(value.launchCompletionEvent().event),
            _ => check_hint(*id, value)?,
        }
    }
    launch(function, shape, config.hStream, arguments, extra)?;
    events.into_iter().try_for_each(|event| event::record(event, config.hStream, 0))
}

/// Accepts the launch attributes that cannot change a result.
pub fn check_hint(which: CUlaunchAttributeID, value: &CUlaunchAttributeValue) -> Result<()> {
    let cluster = value.clusterDim();
    match which {
        CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION if cluster.x.max(cluster.y).max(cluster.z) > 1 => {
            Err(Error::unsupported("a launch in clusters, which needs compute capability 9.0,"))
        }
        CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE
            if value.deviceUpdatableKernelNode().deviceUpdatable != 0 =>
        {
            Err(Error::unsupported("a kernel node that the device can update"))
        }
        _ => require(which.name().is_some(), "there is no such launch attribute"),
    }
}

/// Copies a kernel's arguments: from a pointer to each, or from the one buffer that `extra` names.
pub fn gather(function: &Function, each: Pointers, extra: Pointers) -> Result<Arguments> {
    if !extra.is_null() {
        require(each.is_null(), "the arguments are given in two ways")?;
        return unpack(function, packed(extra)?);
    }
    let mut arguments = Arguments::zeroed(function.parameter_bytes());
    let bytes = arguments.bytes_mut();
    for (index, place) in function.parameters().iter().enumerate() {
        bytes[place.clone()].copy_from_slice(each.add(index).read()?.cast().slice(place.len())?);
    }
    Ok(arguments)
}

/// Copies a kernel's arguments from a buffer that is laid out as its parameters are.
pub fn unpack(function: &Function, packed: &[u8]) -> Result<Arguments> {
    let needed = function.parameters().last().map_or(0, |last| last.end);
    require(packed.len() >= needed, "the argument buffer is smaller than the kernel's parameters")?;
    let mut arguments = Arguments::zeroed(function.parameter_bytes());
    arguments.bytes_mut()[..needed].copy_from_slice(&packed[..needed]);
    Ok(arguments)
}

/// `extra` is a list of keys and values that ends with a null key.
fn packed(extra: Pointers<'_>) -> Result<&[u8]> {
    let (mut buffer, mut size) = (Out::NULL, 0);
    for pair in (0..).step_by(2) {
        let value = || extra.add(pair + 1).read();
        match u32::try_from(extra.add(pair).read()?.address().0) {
            Ok(CU_LAUNCH_PARAM_END_AS_INT) => break,
            Ok(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) => buffer = value()?.cast(),
            Ok(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) => size = value()?.cast().read()?,
            _ => return Err(invalid("`extra` has an unknown key")),
        }
    }
    buffer.slice(size)
}
