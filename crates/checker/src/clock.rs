//! A vector clock that shares its structure, so that handing one through a million lock holders stays cheap.
//!
//! It is the Patricia tree of Okasaki and Gill, "Fast mergeable integer maps". A join skips the subtrees that
//! both sides share.

use std::sync::Arc;

/// For each agent, the time up to which its doings are known. Zero if none are.
#[derive(Clone, Default)]
pub struct Clock(Option<Arc<Node>>);

enum Node {
    Leaf {
        agent: u64,
        time: u64,
    },
    /// All agents below have `prefix` above `bit`, and `bit` chooses the side.
    Branch {
        prefix: u64,
        bit: u64,
        sides: [Arc<Node>; 2],
    },
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, wanted: u64) -> u64 {
        let mut next = self.0.as_ref();
        while let Some(node) = next {
            match &**node {
                Node::Leaf { agent, time } => return if *agent == wanted { *time } else { 0 },
                Node::Branch { bit, sides, .. } => next = Some(&sides[usize::from(wanted & bit != 0)]),
            }
        }
        0
    }

    #[must_use]
    pub fn with(&self, agent: u64, time: u64) -> Self {
        self.join(&Self(Some(Arc::new(Node::Leaf { agent, time }))))
    }

    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        Self(match (&self.0, &other.0) {
            (Some(one), Some(other)) => Some(join(one, other)),
            (one, other) => one.as_ref().or(other.as_ref()).cloned(),
        })
    }
}

fn join(one: &Arc<Node>, other: &Arc<Node>) -> Arc<Node> {
    let head = |node: &Node| match *node {
        Node::Leaf { agent, .. } => (agent, 0),
        Node::Branch { prefix, bit, .. } => (prefix, bit),
    };
    let above = |key: u64, bit: u64| key & !(bit | (bit - 1));
    let ((prefix, bit), (other_prefix, other_bit)) = (head(one), head(other));
    let sides = match (&**one, &**other) {
        _ if Arc::ptr_eq(one, other) => return one.clone(),
        _ if bit < other_bit => return join(other, one),
        (Node::Leaf { time, .. }, Node::Leaf { time: theirs, .. }) if prefix == other_prefix => {
            return if time >= theirs { one.clone() } else { other.clone() };
        }
        (Node::Branch { sides, .. }, Node::Branch { sides: theirs, .. }) if (prefix, bit) == head(other) => {
            [0, 1].map(|side| join(&sides[side], &theirs[side]))
        }
        (Node::Branch { sides, .. }, _) if above(other_prefix, bit) == prefix => {
            let (mut sides, side) = (sides.clone(), usize::from(other_prefix & bit != 0));
            sides[side] = join(&sides[side], other);
            sides
        }
        _ => {
            let bit = 1 << (prefix ^ other_prefix).ilog2();
            let sides = if prefix & bit == 0 { [one, other] } else { [other, one] };
            return Arc::new(Node::Branch { prefix: above(prefix, bit), bit, sides: sides.map(Arc::clone) });
        }
    };
    let has_them = |node: &&Arc<Node>| matches!(&***node, Node::Branch { sides: own, .. } if (0..2).all(|side| Arc::ptr_eq(&own[side], &sides[side])));
    [one, other]
        .into_iter()
        .find(has_them)
        .cloned()
        .unwrap_or_else(|| Arc::new(Node::Branch { prefix, bit, sides }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_has_the_later_time_of_each_agent() {
        let build =
            |step: u64, time: u64| (0..200).fold(Clock::default(), |it, n| it.with(n * step % 601, time + n));
        let (one, other) = (build(7, 1), build(11, 50));
        let both = one.join(&other);
        assert_eq!((one.get(14), one.get(600)), (3, 0));
        assert!((0..700).all(|agent| both.get(agent) == one.get(agent).max(other.get(agent))));
    }
}
