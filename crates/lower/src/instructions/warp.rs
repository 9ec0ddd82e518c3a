//! What the lanes of a warp do together, on the IR's shuffle and ballot. No lane outside the
//! members is ever read, unless the program itself names it.

use warploom_ir::{Op, Special, Type, WARP_SIZE};
use warploom_ptx as ptx;

use super::integer::operation;
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::Translator;

/// The lanes that take part.
#[derive(Clone, Copy)]
pub(super) struct Members<'b>(pub Term<'b>);

impl<'b> Members<'b> {
    /// The last operand, or the active lanes in the old forms without `.sync`; and the instruction without it.
    fn of<'i>(t: &mut Translator<'b>, i: &Instruction<'i>) -> Result<(Self, Instruction<'i>)> {
        let rest = i.without_operand_for("sync");
        let mask = match i.operands.get(rest.operands.len()) {
            Some(mask) => t.read(mask, ptx::Type::B32)?,
            None => t.b.effect(Op::ActiveMask, &[], &[Type::B32])[0],
        };
        Ok((Self(mask), rest))
    }

    /// What `value` is in another lane.
    pub fn read(self, value: Term<'b>, lane: Term<'b>) -> Term<'b> {
        let word =
            |word: Term<'b>| self.0.builder.effect(Op::Shuffle, &[self.0, word, lane], &[Type::B32])[0];
        Term::pack(&value.unpack(Type::B32).into_iter().map(word).collect::<Vec<_>>(), value.ty)
    }

    fn ballot(self, vote: Term<'b>) -> Term<'b> {
        self.0.builder.effect(Op::Ballot, &[self.0, vote], &[Type::B32])[0]
    }

    /// The members that have not exited.
    fn present(self) -> Term<'b> {
        self.ballot(self.0.builder.truth(true))
    }
}

pub fn synchronise(t: &mut Translator, i: &Instruction) -> Result {
    let [members] = i.operands()?;
    let members = t.read(members, ptx::Type::B32)?;
    t.b.effect(Op::WarpSync, &[members], &[]);
    Ok(())
}

pub fn active_mask(t: &mut Translator, i: &Instruction) -> Result {
    let [d] = i.operands()?;
    t.write(d, t.b.effect(Op::ActiveMask, &[], &[Type::B32])[0])
}

pub fn shuffle(t: &mut Translator, i: &Instruction) -> Result {
    let (members, i) = Members::of(t, i)?;
    let [a, b, c] = t.sources(&i, ptx::Type::B32)?;
    let (lane, b, segment) = (t.b.special(Special::LaneId), b & 31, c >> 8 & 31);
    let edge = lane & segment | c & 31 & !segment;
    let source = i.require(&[
        ("up", lane - b),
        ("down", lane + b),
        ("bfly", lane ^ b),
        ("idx", lane & segment | b & !segment),
    ])?;
    let inside = if i.has("up") { edge.sle(source) } else { source.ule(edge) };
    t.write_pair(i.operand(0)?, members.read(a, inside.select(source, lane)), inside)
}

pub fn vote(t: &mut Translator, i: &Instruction) -> Result {
    let (members, i) = Members::of(t, i)?;
    let [a] = t.sources(&i, ptx::Type::Pred)?;
    let nobody = |vote| members.ballot(vote).eq(0);
    let result = match i.require(&["ballot", "all", "any", "uni"].map(|mode| (mode, mode)))? {
        "ballot" => members.ballot(a),
        "all" => nobody(!a),
        "any" => !nobody(a),
        _ => nobody(a) | nobody(!a),
    };
    t.write(i.operand(0)?, result)
}

pub fn match_values(t: &mut Translator, i: &Instruction) -> Result {
    let (members, i) = Members::of(t, i)?;
    let ([a], present) = (t.sources(&i, i.ty()?)?, members.present());
    if i.require(&[("all", true), ("any", false)])? {
        let same = members.ballot(members.read(a, present.trailing_zeros()).ne(a)).eq(0);
        return t.write_pair(i.operand(0)?, same.select(present, 0), same);
    }
    // Each round settles the lanes that agree with the first one left, so a few values take a few rounds.
    let (left, peers) = (t.temporary(present), t.temporary(present));
    t.repeat(|t| {
        let (unsettled, before) = (t.get(left), t.get(peers));
        let agrees = members.read(a, unsettled.trailing_zeros()).eq(a);
        let group = members.ballot(agrees);
        t.set(peers, agrees.select(group, before));
        t.set(left, unsettled & !group);
        (unsettled & !group).ne(0)
    });
    let peers = t.get(peers);
    t.write(i.operand(0)?, peers)
}

/// Each lane points to the next one present, and five rounds of pointer jumping leave the whole in the first.
pub fn reduce(t: &mut Translator, i: &Instruction) -> Result {
    let (members, i) = Members::of(t, i)?;
    let Some(op) = i.modifiers.iter().find_map(|modifier| operation(modifier, i.signed())) else {
        return invalid("expected an operation");
    };
    let ([mut sum], present, lane) =
        (t.sources(&i, i.ty()?)?, members.present(), t.b.special(Special::LaneId));
    let mut next = (present & lane.with(-2) << lane).trailing_zeros();
    for round in (0..WARP_SIZE.ilog2()).rev() {
        let last = next.eq(WARP_SIZE);
        let source = last.select(lane, next);
        sum = last.select(sum, sum.binary(op, members.read(sum, source)));
        next = if round > 0 { members.read(next, source) } else { next };
    }
    t.write(i.operand(0)?, members.read(sum, present.trailing_zeros()))
}
