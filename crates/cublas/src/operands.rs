//! Checked arguments. They are made when a function is called, and give views of memory when its work runs.

use crate::api::*;
use crate::complaints::{illegal, invalid};
use crate::handle::{self, Settings};
use crate::number::{Number, Stored};

pub fn size(parameter: &str, value: i32) -> Result<usize> {
    usize::try_from(value).map_err(|_| illegal(parameter, "is negative"))
}

/// The step of a vector that cannot stand still.
pub fn step(parameter: &str, value: i32) -> Result<i32> {
    if value == 0 { Err(illegal(parameter, "is zero")) } else { Ok(value) }
}

/// Whether an enum of two members has its second.
fn is_second(parameter: &str, value: u32) -> Result<bool> {
    if value < 2 { Ok(value == 1) } else { Err(illegal(parameter, "is not a mode that it can have")) }
}

pub fn is_upper(uplo: cublasFillMode_t) -> Result<bool> {
    is_second("uplo", uplo.0)
}

pub fn is_unit(diag: cublasDiagType_t) -> Result<bool> {
    is_second("diag", diag.0)
}

pub fn is_right(side: cublasSideMode_t) -> Result<bool> {
    is_second("side", side.0)
}

/// What is done to a matrix before it is used.
#[derive(Clone, Copy, Default)]
pub struct Operation {
    pub transposes: bool,
    pub conjugates: bool,
}

impl Operation {
    pub fn new(parameter: &str, operation: cublasOperation_t) -> Result<Self> {
        match operation {
            CUBLAS_OP_N | CUBLAS_OP_T | CUBLAS_OP_C => {
                Ok(Self { transposes: operation != CUBLAS_OP_N, conjugates: operation == CUBLAS_OP_C })
            }
            _ => Err(illegal(parameter, "is not an operation")),
        }
    }

    /// The size after it from the size before it, and the other way.
    pub fn size(self, [rows, columns]: [usize; 2]) -> [usize; 2] {
        if self.transposes { [columns, rows] } else { [rows, columns] }
    }

    /// Transposes. Conjugation is left to whoever reads the elements.
    pub fn view<T: Element>(self, matrix: Matrix<T>) -> Matrix<T> {
        if self.transposes { matrix.transposed() } else { matrix }
    }
}

/// Where the members of a batch are.
#[derive(Clone, Copy)]
pub enum Place {
    /// The first, and the elements from one to the next.
    Strided(Pointer, i64),
    /// An array of pointers on the device.
    Listed(Pointer),
}

impl<T> From<In<'_, T>> for Place {
    fn from(single: In<T>) -> Self {
        Self::Strided(single.address(), 0)
    }
}

impl<T> From<Out<'_, T>> for Place {
    fn from(single: Out<T>) -> Self {
        single.as_in().into()
    }
}

impl Place {
    pub fn list<P>(pointers: In<P>) -> Self {
        Self::Listed(pointers.address())
    }

    fn member(self, device: Device, index: usize, element: usize) -> Result<Pointer> {
        let offset = |first: Pointer, stride: i64, size: usize| {
            Pointer(first.0.wrapping_add((stride as usize).wrapping_mul(index).wrapping_mul(size)))
        };
        match self {
            Self::Strided(first, stride) => Ok(offset(first, stride, element)),
            Self::Listed(list) => Ok(device.vector(offset(list, 1, 8), 1, 1, Access::Read)?.at(0, 0).get()),
        }
    }
}

/// A matrix by columns or a vector, or a batch of either.
#[derive(Clone, Copy)]
pub struct Array {
    place: Place,
    pub size: [usize; 2],
    /// A matrix's leading dimension, or a vector's step.
    step: isize,
    is_vector: bool,
}

impl Array {
    pub fn matrix(
        place: impl Into<Place>, size: [usize; 2], (parameter, leading): (&str, i32),
    ) -> Result<Self> {
        let (step, least) = (leading as isize, size[0].max(1));
        if step < least as isize {
            return Err(illegal(parameter, format_args!("is {leading}, and must be at least {least}")));
        }
        Ok(Self { place: place.into(), size, step, is_vector: false })
    }

    pub fn vector(place: impl Into<Place>, length: usize, step: i32) -> Self {
        Self { place: place.into(), size: [length, 1], step: step as isize, is_vector: true }
    }

    pub fn count(self) -> f64 {
        self.size[0] as f64 * self.size[1] as f64
    }

    pub fn member<T: Element>(self, device: Device, index: usize, access: Access) -> Result<Matrix<T>> {
        let is_empty = self.size.contains(&0);
        let first =
            if is_empty { Pointer::NULL } else { self.place.member(device, index, size_of::<T>())? };
        if self.is_vector {
            device.vector(first, self.size[0], self.step, access)
        } else {
            device.matrix(first, self.size, self.step as usize, access)
        }
    }

    pub fn read<T: Element>(self, device: Device) -> Result<Matrix<T>> {
        self.member(device, 0, Access::Read)
    }

    pub fn write<T: Element>(self, device: Device) -> Result<Matrix<T>> {
        self.member(device, 0, Access::Write)
    }
}

/// Opens each member of a batch, and then works on them: side by side if there are enough, else each with all threads.
pub fn for_each_member<V: Sync>(
    device: Device, count: usize, open: &dyn Fn(usize) -> Result<V>, work: &(dyn Fn(&V, Threads) + Sync),
) -> Result<()> {
    let (members, threads) = ((0..count).map(open).collect::<Result<Vec<V>>>()?, device.threads.count());
    if count < 2 * threads {
        members.iter().for_each(|member| work(member, device.threads));
    } else {
        let some =
            |range| members[range as std::ops::Range<usize>].iter().for_each(|it| work(it, Threads::ONE));
        device.threads.share_range(count, count / (8 * threads), &some);
    }
    Ok(())
}

/// A factor, which the pointer mode puts on the host or on the device.
#[derive(Clone, Copy)]
pub enum Scalar<T> {
    Known(T),
    /// With what reads it there.
    OnDevice(Array, fn(Array, Device) -> Result<T>),
}

impl<T: Copy> Scalar<T> {
    pub fn get(self, device: Device) -> Result<T> {
        match self {
            Self::Known(value) => Ok(value),
            Self::OnDevice(array, read) => read(array, device),
        }
    }
}

/// A call in progress, with its handle's settings.
#[derive(Clone, Copy)]
pub struct Call(Settings);

impl Call {
    pub fn new(handle: cublasHandle_t) -> Result<Self> {
        handle::settings(handle).map(Self)
    }

    pub fn scalars_are_on_host(self) -> bool {
        self.0.pointer_mode == CUBLAS_POINTER_MODE_HOST
    }

    /// A factor of type `S`, as a `T`. The host's is read now.
    pub fn scalar<S: Stored, T: Number>(self, parameter: &str, pointer: In<S>) -> Result<Scalar<T>> {
        let convert = crate::number::convert::<S, T>;
        if pointer.is_null() {
            Err(invalid(parameter, "is null"))
        } else if self.scalars_are_on_host() {
            self.require_host_pointer(pointer.address())?;
            Ok(Scalar::Known(convert(pointer.read()?)))
        } else {
            let read = |array: Array, device: Device| {
                Ok(crate::number::convert(array.read::<S>(device)?.at(0, 0).get()))
            };
            Ok(Scalar::OnDevice(Array::vector(pointer, 1, 1), read))
        }
    }

    /// With NVIDIA's library the program would crash here, with no word of why.
    fn require_host_pointer(self, pointer: Pointer) -> Result<()> {
        let (mut kind, mut is_managed) = (CUmemorytype::default(), 0_u32);
        let mut which = [CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED];
        let mut answers = [Out::from(&mut kind).address(), Out::from(&mut is_managed).address()];
        let (which, answers) = (Out::from(&mut which[..]), Out::from(&mut answers[..]).cast());
        _ = driver()?.cuPointerGetAttributes(2, which, answers, pointer.into());
        let why = "a scalar is in device memory, but the pointer mode is CUBLAS_POINTER_MODE_HOST";
        (kind != CU_MEMORYTYPE_DEVICE || is_managed != 0)
            .then_some(())
            .ok_or_else(|| CUBLAS_STATUS_INVALID_VALUE.because(why).aloud())
    }

    /// Gives the stream some work, unless it costs nothing because a size is zero.
    pub fn run(self, cost: f64, work: impl Fn(Device) -> Result<()> + Send + Sync + 'static) -> Result<()> {
        if cost == 0.0 { Ok(()) } else { enqueue(self.0.stream, cost, work) }
    }

    /// Like [`run`](Self::run), for work with a result. For one on the host it waits.
    pub fn answer<R: Element>(
        self, result: Out<R>, cost: f64, work: impl Fn(Device) -> Result<R> + Send + Sync + 'static,
    ) -> Result<()> {
        let result =
            result.required().map_err(|_| CUBLAS_STATUS_MAPPING_ERROR.because("`result` is null"))?;
        let array = Array::vector(result, 1, 1);
        if self.scalars_are_on_host() {
            self.require_host_pointer(result.address())?;
            return result.write(compute(self.0.stream, cost, work)?);
        }
        enqueue(self.0.stream, cost, move |device| {
            work(device).and_then(|it| array.write(device).map(|to| to.at(0, 0).set(it)))
        })
    }
}
