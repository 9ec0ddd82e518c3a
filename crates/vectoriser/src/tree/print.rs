//! Prints a tree for people: in dumps and in the tests that pin what a pass does.

use std::fmt::{Display, Formatter, Result};

use warploom_ir::{Access, Op, Ordering, Special, Value};

use super::{Statement, Tree};

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.print(f, &self.body, "")
    }
}

impl Tree {
    fn print(&self, f: &mut Formatter<'_>, body: &[Statement], indent: &str) -> Result {
        let deeper = format!("{indent}  ");
        for statement in body {
            let results = statement.results();
            let assignment =
                if results.is_empty() { String::new() } else { format!("{} = ", self.list(&results)) };
            write!(f, "{indent}{assignment}")?;
            match statement {
                Statement::Inst(inst) => {
                    let ty =
                        results.first().map_or(String::new(), |&value| format!(".{}", self.values.ty(value)));
                    writeln!(
                        f,
                        "{}",
                        format!("{}{ty} {}", mnemonic(inst.op), self.list(&inst.args)).trim_end()
                    )?;
                }
                Statement::If(it) => {
                    writeln!(f, "if {} {{", self.name(it.condition))?;
                    for (index, arm) in it.arms.iter().enumerate() {
                        if index == 1 && !(arm.body.is_empty() && arm.yields.is_empty()) {
                            writeln!(f, "{indent}}} else {{")?;
                        }
                        self.print(f, &arm.body, &deeper)?;
                        if !arm.yields.is_empty() {
                            writeln!(f, "{deeper}yield {}", self.list(&arm.yields))?;
                        }
                    }
                    writeln!(f, "{indent}}}")?;
                }
                Statement::Loop(it) => {
                    let start = |it: &super::Carried| format!("{} = {}", it.param, self.name(it.initial));
                    writeln!(f, "loop ({}) {{", it.carried.iter().map(start).collect::<Vec<_>>().join(", "))?;
                    self.print(f, &it.body, &deeper)?;
                    let next: Vec<Value> = it.carried.iter().map(|carried| carried.next).collect();
                    let exits: Vec<Value> = it.exits.iter().map(|exit| exit.inner).collect();
                    let (repeat, next, exits) = (self.name(it.repeat), self.list(&next), self.list(&exits));
                    writeln!(f, "{indent}}} while {repeat} with ({next}) then ({exits})")?;
                }
            }
        }
        Ok(())
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).collect::<Vec<_>>().join(", ")
    }

    fn name(&self, value: Value) -> String {
        match self.values.leaf(value) {
            None => value.to_string(),
            Some(Op::Const(bits)) => bits.to_string(),
            Some(Op::Load(access)) => format!("argument[{}]", access.offset),
            Some(Op::Address(variable)) => variable.to_string(),
            Some(Op::Special(Special::ThreadIdx(axis))) => format!("threadIdx.{axis}"),
            Some(Op::Special(Special::BlockIdx(axis))) => format!("blockIdx.{axis}"),
            Some(Op::Special(Special::GridDim(axis))) => format!("gridDim.{axis}"),
            Some(Op::Special(special)) => format!("{special:?}"),
            Some(op) => mnemonic(op),
        }
    }
}

fn mnemonic(op: Op) -> String {
    let reach = |Access { space, offset, ordering, .. }| {
        let ordering = if ordering == Ordering::Weak { String::new() } else { format!(".{ordering}") };
        format!("{space}{ordering}{}", if offset == 0 { String::new() } else { format!("[{offset:+}]") })
    };
    match op {
        Op::Unary(op) => op.to_string(),
        Op::Binary(op) => op.to_string(),
        Op::Compare(op) => op.to_string(),
        Op::Convert(op) => op.to_string(),
        Op::Load(access) => format!("load.{}", reach(access)),
        Op::Store(access) => format!("store.{}", reach(access)),
        Op::Atomic(op, access) => format!("atomic.{op}.{}", reach(access)),
        Op::Barrier(barrier) => format!("barrier.{}", barrier.kind),
        other => format!("{other:?}").to_lowercase(),
    }
}
