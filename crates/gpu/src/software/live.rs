//! Which of a module's instructions can run, once its specialization constants are set.

use std::collections::{BTreeSet, HashMap};

use spirv::{Decoration, Op};

use crate::spirv::{Id, Module};

impl Module {
    /// Places in [`Module::functions`], given the `constants` with ids 0, 1 and so on. It follows
    /// `if`s and loops from the first function; the cases of a `switch` are left out.
    pub fn live_instructions(&self, constants: &[u32]) -> BTreeSet<usize> {
        let (values, starts) = (self.known_values(constants), self.starts());
        let (mut live, mut pending) =
            (BTreeSet::new(), Vec::from_iter(starts.values().min().copied()));
        while let Some(start) = pending.pop() {
            if !live.insert(start) {
                continue;
            }
            let rest = self.functions.iter().enumerate().skip(start + 1);
            for (at, step) in rest.take_while(|(_, it)| !it.is(Op::Label)) {
                live.insert(at);
                let onward: &[Id] = match step.of(Op::BranchConditional) {
                    Some([test, ways @ ..]) => match values.get(test) {
                        Some(&value) => &ways[usize::from(value == 0)..][..1],
                        None => &ways[..2],
                    },
                    _ if step.is(Op::FunctionCall) => &step.operands[2..3],
                    _ => step.of(Op::Branch).unwrap_or_default(),
                };
                pending.extend(onward.iter().filter_map(|id| starts.get(id)));
            }
        }
        live
    }

    /// Where each block and each function has its label.
    fn starts(&self) -> HashMap<Id, usize> {
        let (mut starts, mut function) = (HashMap::new(), None);
        for (at, step) in self.functions.iter().enumerate() {
            if let Some(&[_, id, ..]) = step.of(Op::Function) {
                function = Some(id);
            } else if let Some(&[id]) = step.of(Op::Label) {
                starts.extend(function.take().into_iter().chain([id]).map(|id| (id, at)));
            }
        }
        starts
    }

    /// Of the constants that tests are made from. False is 0.
    fn known_values(&self, constants: &[u32]) -> HashMap<Id, u32> {
        let mut values = HashMap::new();
        for step in &self.declarations {
            let [_, id, ref rest @ ..] = step.operands[..] else { continue };
            let is_set = [Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse];
            let value = if is_set.iter().any(|&op| step.is(op)) {
                self.decoration(id, Decoration::SpecId)
                    .and_then(|at| constants.get(at as usize))
                    .copied()
            } else if step.is(Op::SpecConstantOp) {
                evaluated(rest, &values)
            } else {
                rest.first().copied().filter(|_| step.is(Op::Constant))
            };
            values.extend(value.map(|value| (id, value)));
        }
        values
    }
}

fn evaluated(operation: &[u32], values: &HashMap<Id, u32>) -> Option<u32> {
    let &[code, left, right] = operation else { return None };
    let (left, right) = (values.get(&left)?, values.get(&right)?);
    match Op::from_u32(code)? {
        Op::BitwiseAnd => Some(left & right),
        Op::IEqual => Some((left == right).into()),
        Op::INotEqual => Some((left != right).into()),
        _ => None,
    }
}
