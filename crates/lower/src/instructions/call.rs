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
        match types {
            // Taichi declares `vprintf` without its result, and a GPU's driver does not mind.
            [] => Ok(Vec::new()),
            _ if results.iter().map(|result| &result.ty).eq(types) => Ok(results),
            _ => misdeclared(name),
        }
    })
}

fn misdeclared<T>(name: &str) -> Result<T> {
    invalid(format!("`{name}` is declared with the wrong types"))
}

fn service<'b>(t: &mut Translator<'b>, name: &str, args: &[Term<'b>]) -> Result<Vec<Term<'b>>> {
    use Type::{B32, B64};
    // The handle is the address of its value.
    if let ("cudaGraphSetConditional", &[handle @ Term { ty: B64, .. }, value @ Term { ty: B32, .. }]) =
        (name, args)
    {
        Pointer::new(Space::Global, handle).store(&[value]);
        return Ok(Vec::new());
    }
    let (service, parameters, results): (_, &[_], &[_]) = match name {
        "vprintf" => (Service::Printf, &[B64, B64], &[B32]),
        "malloc" => (Service::Malloc, &[B64], &[B64]),
        "free" => (Service::Free, &[B64], &[]),
        "__assertfail" => (Service::AssertFailed, &[B64, B64, B32, B64, B64], &[]),
        "cudaGetParameterBuffer" | "__cudaCDP2GetParameterBuffer" => {
            (Service::ParameterBuffer, &[B64, B64], &[B64])
        }
        "cudaLaunchDevice" | "__cudaCDP2LaunchDevice" => {
            (Service::Launch, &[B64, B64, B32, B32, B32, B32, B32, B32, B32, B64], &[B32])
        }
        "__cudaSwapLastError" => (Service::SwapLastError, &[B32], &[B32]),
        _ if name.trim_start_matches('_').starts_with("cuda") => {
            return unsupported(format!("`{name}` is not supported in device code"));
        }
        _ => return invalid(format!("the function `{name}` is not defined in any module")),
    };
    if !args.iter().map(|arg| &arg.ty).eq(parameters) {
        return misdeclared(name);
    }
    if service != Service::AssertFailed {
        return Ok(t.b.effect(Op::Service(service), args, results));
    }
    // Its last argument is the size of a character.
    t.b.effect(Op::Service(service), &args[..4], &[]);
    t.terminate(Terminator::Exit);
    Ok(Vec::new())
}
