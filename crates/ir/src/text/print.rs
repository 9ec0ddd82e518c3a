//! Prints the text form, also of a kernel that is not well formed.

use std::fmt::{Display, Formatter, Result};

use crate::{Edge, Function, Inst, Kernel, Location, Op, Terminator, Value, VariableData};

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Self { name, entry, shared_size, parameter_size, .. } = self;
        writeln!(
            f,
            "kernel {} entry {entry} shared {shared_size} parameters {parameter_size}",
            quoted(name)
        )?;
        for (file, path) in &self.files {
            writeln!(f, "{file} = {}", quoted(path))?;
        }
        for (variable, VariableData { name, space, size, align, offset }) in &self.variables {
            writeln!(f, "{variable} = {space} {} size {size} align {align} offset {offset}", quoted(name))?;
        }
        self.functions.iter().try_for_each(|(id, function)| write!(f, "\n{id} {function}"))
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let arrow = if self.results.is_empty() { "" } else { " -> " };
        let (name, results) = (quoted(&self.name), list(&self.results));
        writeln!(f, "{name}{arrow}{results} frame {} align {} {{", self.frame_size, self.frame_align)?;
        for (block, data) in &self.blocks {
            writeln!(f, "{block}{}:", parenthesised(self.typed(&data.params)))?;
            for inst in &data.insts {
                writeln!(f, "    {}{}", self.inst_text(inst), at(inst.location))?;
            }
            writeln!(f, "    {}{}", data.terminator, at(data.location))?;
        }
        writeln!(f, "}}")
    }
}

impl Function {
    /// One of its instructions in the text form, without the location.
    pub fn inst_text(&self, inst: &Inst) -> String {
        let mut operands: Vec<_> = inst.args.iter().map(Value::to_string).collect();
        match inst.op {
            Op::Const(bits) if bits < 1 << 16 => operands.insert(0, bits.to_string()),
            Op::Const(bits) => operands.insert(0, format!("{bits:#x}")),
            Op::Address(variable) => operands.insert(0, variable.to_string()),
            Op::Call(callee) => operands.insert(0, callee.to_string()),
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) if access.offset != 0 => {
                operands.iter_mut().take(1).for_each(|address| *address += &format!("{:+}", access.offset));
            }
            _ => {}
        }
        let equals = if inst.results.is_empty() { "" } else { " = " };
        let text = format!("{}{equals}{} {}", self.typed(&inst.results), inst.op.mnemonic(), list(operands));
        text.trim_end().to_owned()
    }

    fn typed(&self, values: &[Value]) -> String {
        list(
            values
                .iter()
                .map(|&value| format!("{value}: {}", self.types.get(value).map_or("?", |ty| ty.name()))),
        )
    }
}

impl Display for Terminator {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Jump(edge) => write!(f, "jump {edge}"),
            Self::Branch(condition, edges) => write!(f, "branch {condition}, {}", list(edges)),
            Self::Return(values) if values.is_empty() => write!(f, "return"),
            Self::Return(values) => write!(f, "return {}", list(values)),
            Self::Exit => write!(f, "exit"),
        }
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}{}", self.target, parenthesised(list(&self.args)))
    }
}

fn list(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn parenthesised(list: String) -> String {
    if list.is_empty() { list } else { format!("({list})") }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn at(location: Option<Location>) -> String {
    location.map_or_else(String::new, |Location { file, line, column }| format!("  @ {file}:{line}:{column}"))
}
