//! The shape of most passes: copy the tree through a [`Builder`], and step in where it differs.

use warploom_ir::{Inst, Op, SecondaryMap, Type, Value, Values};

use super::{Arm, Builder, Carried, If, Loop, Origin, Statement, Tree, ValueTable};

/// A pass. Each method has a default that copies.
pub trait Rewrite: Sized {
    fn leaf(&mut self, copier: &mut Copier, op: Op, ty: Type) -> Value {
        copier.builder.pure(op, &[], ty)
    }

    /// `args` are those of `inst`, in the new tree.
    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        copier.inst(inst, inst.op, args)
    }

    fn branch(&mut self, copier: &mut Copier, it: &If) -> Vec<Value> {
        copier.branch(self, it)
    }

    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        copier.repeat(self, it)
    }

    /// The statements of the kernel, of an arm or of a loop.
    fn body(&mut self, copier: &mut Copier, body: &[Statement]) {
        copier.body(self, body);
    }

    fn kernel(&mut self, copier: &mut Copier, body: &[Statement]) {
        self.body(copier, body);
    }
}

/// Changes nothing but what the builder folds.
pub struct Verbatim;
impl Rewrite for Verbatim {}

pub fn rewrite(tree: &Tree, pass: &mut impl Rewrite) -> Tree {
    let mut copier = Copier { old: &tree.values, builder: Builder::default(), copies: SecondaryMap::new() };
    for value in tree.values.all() {
        if let Some(op) = tree.values.leaf(value) {
            copier.copies[value] = Some(pass.leaf(&mut copier, op, tree.values.ty(value)));
        }
    }
    pass.kernel(&mut copier, &tree.body);
    copier.builder.finish()
}

pub struct Copier<'a> {
    pub old: &'a ValueTable,
    pub builder: Builder,
    copies: Bindings,
}

type Bindings = SecondaryMap<Value, Option<Value>>;

impl Copier<'_> {
    /// What an old value has become.
    pub fn get(&self, old: Value) -> Value {
        self.find(old).expect("a value is defined before it is used")
    }

    pub fn find(&self, old: Value) -> Option<Value> {
        self.copies[old]
    }

    /// What all old values have become, for a pass that copies statements more than once.
    pub fn bindings(&self) -> Bindings {
        self.copies.clone()
    }

    pub fn rebind(&mut self, bindings: Bindings) {
        self.copies = bindings;
    }

    pub fn get_all(&self, old: impl IntoIterator<Item = Value>) -> Vec<Value> {
        old.into_iter().map(|old| self.get(old)).collect()
    }

    pub fn set(&mut self, old: Value, new: Value) {
        self.copies[old] = Some(new);
    }

    pub fn set_all(&mut self, old: impl IntoIterator<Item = Value>, new: impl IntoIterator<Item = Value>) {
        old.into_iter().zip(new).for_each(|(old, new)| self.set(old, new));
    }

    pub fn body<'s>(&mut self, pass: &mut impl Rewrite, body: impl IntoIterator<Item = &'s Statement>) {
        for statement in body {
            let results = match statement {
                Statement::Inst(inst) => {
                    self.builder.location = inst.location;
                    let args = self.get_all(inst.args.iter().copied());
                    pass.inst(self, inst, &args).to_vec()
                }
                Statement::If(it) => pass.branch(self, it),
                Statement::Loop(it) => pass.repeat(self, it),
            };
            self.set_all(statement.results(), results);
        }
    }

    /// Adds `op` with the same types of result as `like`.
    pub fn inst(&mut self, like: &Inst, op: Op, args: &[Value]) -> Values {
        let types: Vec<Type> = like.results.iter().map(|&result| self.old.ty(result)).collect();
        self.builder.inst(op, args, &types)
    }

    pub fn branch(&mut self, pass: &mut impl Rewrite, it: &If) -> Vec<Value> {
        let condition = self.get(it.condition);
        if let Some(truth) = self.builder.values.constant(condition) {
            let taken = &it.arms[usize::from(truth == 0)];
            pass.body(self, &taken.body);
            return self.get_all(taken.yields.iter().copied());
        }
        let arms = it.arms.each_ref().map(|arm| {
            let scope = self.builder.open();
            pass.body(self, &arm.body);
            Arm { yields: self.get_all(arm.yields.iter().copied()), body: self.builder.close(scope) }
        });
        self.builder.branch(condition, arms, it.origin)
    }

    pub fn repeat(&mut self, pass: &mut impl Rewrite, it: &Loop) -> Vec<Value> {
        self.repeat_with(it, |copier, _| pass.body(copier, &it.body))
    }

    /// Copies a loop that starts with other values. `fill` adds the old body, and gives the condition to
    /// repeat on and the values that are wanted afterwards.
    pub fn repeat_from(
        &mut self,
        it: &Loop,
        initial: &[Value],
        fill: impl FnOnce(&mut Self) -> (Value, Vec<Value>),
    ) -> Vec<Value> {
        let params: Vec<Value> =
            it.carried.iter().map(|old| self.builder.fresh(self.old.ty(old.param))).collect();
        self.set_all(it.carried.iter().map(|old| old.param), params.iter().copied());
        let scope = self.builder.open();
        let (repeat, inner) = fill(self);
        let carried = params.into_iter().zip(initial).zip(&it.carried);
        let carried = carried
            .map(|((param, &initial), old)| Carried { param, initial, next: self.get(old.next) })
            .collect();
        let body = self.builder.close(scope);
        self.builder.repeat(carried, body, repeat, &inner, it.location)
    }

    /// Adds the rest of a loop whose first trips are done, for the threads that go round `again` with this `state`.
    /// The others keep their `results`.
    pub fn resume(&mut self, it: &Loop, again: Value, state: &[Value], results: Vec<Value>) -> Vec<Value> {
        let scope = self.builder.open();
        let yields = self.repeat_from(it, state, |copier| {
            copier.body(&mut Verbatim, &it.body);
            (copier.get(it.repeat), copier.get_all(it.exits.iter().map(|exit| exit.inner)))
        });
        let rest = Arm { body: self.builder.close(scope), yields };
        self.builder.branch(again, [rest, Arm { body: Vec::new(), yields: results }], Origin::default())
    }

    /// Copies a loop, with the body that `fill` adds. Before it adds the old body, `fill` may
    /// redefine the old parameters, and carry more values by adding to the list that it is given.
    pub fn repeat_with(&mut self, it: &Loop, fill: impl FnOnce(&mut Self, &mut Vec<Carried>)) -> Vec<Value> {
        let mut carried = Vec::new();
        for old in &it.carried {
            let (initial, param) = (self.get(old.initial), self.builder.fresh(self.old.ty(old.param)));
            let unchanging = old.next == old.param || old.next == old.initial;
            self.set(old.param, if unchanging { initial } else { param });
            carried.push(Carried { param, initial, next: param });
        }
        let scope = self.builder.open();
        fill(self, &mut carried);
        carried.iter_mut().zip(&it.carried).for_each(|(new, old)| new.next = self.get(old.next));
        let (repeat, inner) = (self.get(it.repeat), self.get_all(it.exits.iter().map(|exit| exit.inner)));
        let body = self.builder.close(scope);
        self.builder.repeat(carried, body, repeat, &inner, it.location)
    }
}
