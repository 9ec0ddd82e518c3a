//! Calls. An indirect one compares the pointer with each function that it could hold. A few
//! functions that no module defines are services of the device.

use warploom_ir::{Op, Service, Space, Terminator, Type};
use warploom_ptx::{self as ptx, Operand};

use super::control::trap;
use crate::build::Term;
use crate::error::{Result, invalid, unsupported};
use crate::link::FunctionRef;
use crate::opcodes::Instruction;
use crate::translate::{Binding, Pointer, Translator};

/// The results and the arguments of a call.
#[derive(Clone, Copy)]
struct Site<'i> {
    results: &'i [Operand],
    arguments: &'i [Operand],
}

pub fn call(t: &mut Translator, i: &Instruction) -> Result {
    fn list(operands: &[Operand]) -> (&[Operand], &[Operand]) {
        if let [Operand::List(list), rest @ ..] = operands { (list, rest) } else { (&[], operands) }
    }
    let (results, [callee @ Operand::Identifier(identifier), rest @ ..]) = list(i.operands) else {
        return invalid("expected a function or a pointer to one");
    };
    let site = Site { results, arguments: list(rest).0 };
    if let Some(Binding::Function(function)) = t.lookup(identifier.name) {
        return direct(t, site, function);
    }
    let (pointer, done, linked) = (t.read(callee, ptx::Type::U64)?, t.b.new_block(), &t.program.linked);
    for &function in linked.address_taken() {
        if suits(t, site, function) && linked.function(function).body.is_some() {
            t.when(pointer.eq(function.address()), |t| {
                direct(t, site, function).map(|()| t.branch(None, done))
            })?;
        }
    }
    trap(t);
    t.b.enter(done);
    Ok(())
}

fn suits(t: &Translator, site: Site, function: FunctionRef) -> bool {
    let ptx::Function { kernel, signature, .. } = t.program.linked.function(function);
    !kernel && t.suit(site.arguments, &signature.parameters) && t.suit(site.results, &signature.results)
}

fn direct(t: &mut Translator, site: Site, function: FunctionRef) -> Result {
    let (callee, name) = (t.program.linked.function(function), t.program.linked.function_name(function));
    if !suits(t, site, function) {
        return invalid(format!("`{name}` cannot be called like this"));
    }
    let args = t.arguments(site.arguments, &callee.signature.parameters)?;
    t.results(site.results, &callee.signature.results, |t, types| {
        if callee.body.is_some() {
            return Ok(t.b.effect(Op::Call(t.parts.function(function)), &args, types));
        }
        let results = service(t, name, &args)?;
        if results.iter().map(|result| &result.ty).eq(types) { Ok(results) } else { misdeclared(name) }
    })
}

fn misdeclared<T>(name: &str) -> Result<T> {
    invalid(format!("`{name}` is declared with the wrong types"))
}

/// Where, in the buffer for a child's arguments, nvcc's form of launch keeps the rest of its request.
const REQUEST: i64 = 4096;
/// The kernel, the grid, the block and the bytes of shared memory.
const REQUEST_TYPES: [Type; 8] =
    [Type::B64, Type::B32, Type::B32, Type::B32, Type::B32, Type::B32, Type::B32, Type::B32];

fn service<'b>(t: &mut Translator<'b>, name: &str, args: &[Term<'b>]) -> Result<Vec<Term<'b>>> {
    use Type::{B32, B64};
    let b = t.b;
    let takes =
        |types: &[Type]| if args.iter().map(|arg| &arg.ty).eq(types) { Ok(()) } else { misdeclared(name) };
    let ask = |service, args: &[Term<'b>], results: &[Type]| b.effect(Op::Service(service), args, results);
    let request =
        |buffer, index: usize| Pointer::new(Space::Generic, buffer).offset(REQUEST + 8 * index as i64);
    match name
        .strip_prefix("__cudaCDP2")
        .or(name.strip_prefix("cuda"))
        .filter(|it| !it.is_empty())
        .unwrap_or(name)
    {
        "vprintf" => takes(&[B64, B64]).map(|()| ask(Service::Printf, args, &[B32])),
        "malloc" => takes(&[B64]).map(|()| ask(Service::Malloc, args, &[B64])),
        "free" => takes(&[B64]).map(|()| ask(Service::Free, args, &[])),
        "__assertfail" => takes(&[B64, B64, B32, B64, B64]).map(|()| {
            ask(Service::AssertFailed, &args[..4], &[]);
            t.terminate(Terminator::Exit);
            Vec::new()
        }),
        "GetParameterBuffer" => takes(&[B64, B64]).map(|()| ask(Service::ParameterBuffer, args, &[B64])),
        "LaunchDevice" => {
            takes(&[&[B64], &REQUEST_TYPES[..], &[B64]].concat()).map(|()| ask(Service::Launch, args, &[B32]))
        }
        "GetParameterBufferV2" => takes(&REQUEST_TYPES).map(|()| {
            let buffer =
                ask(Service::ParameterBuffer, &[args[0].with(16), args[0].with(REQUEST + 64)], &[B64]);
            args.iter().enumerate().for_each(|(index, &arg)| request(buffer[0], index).store(&[arg]));
            buffer
        }),
        "LaunchDeviceV2" => takes(&[B64, B64]).map(|()| {
            let saved: Vec<_> =
                (0..).zip(REQUEST_TYPES).map(|(index, ty)| request(args[0], index).load(ty)).collect();
            ask(Service::Launch, &[&saved[..1], &args[..1], &saved[1..], &args[1..]].concat(), &[B32])
        }),
        unknown if unknown != name => unsupported(format!("`{name}` is not supported in device code")),
        _ => invalid(format!("the function `{name}` is not defined in any module")),
    }
}
