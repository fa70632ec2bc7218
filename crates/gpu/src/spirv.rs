//! A SPIR-V module as a list of instructions, to read its declarations and to add to them.

use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;
/// The word of the header that is greater than every id.
const ID_BOUND: usize = 3;

pub(crate) type Id = u32;

#[derive(Clone, PartialEq)]
pub(crate) struct Instruction {
    code: u16,
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn new(op: Op, operands: &[u32]) -> Self {
        Self { code: op as u16, operands: operands.to_vec() }
    }

    pub fn is(&self, op: Op) -> bool {
        self.code == op as u16
    }

    /// Its operands, if it is an `op`.
    pub fn of(&self, op: Op) -> Option<&[u32]> {
        self.is(op).then_some(&self.operands)
    }
}

pub(crate) struct Module {
    header: [u32; HEADER_WORDS],
    /// All that comes before the first function.
    pub declarations: Vec<Instruction>,
    pub functions: Vec<Instruction>,
}

impl Module {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        const CUT_SHORT: &str = "it is cut short";
        let words = ash::util::read_spv(&mut std::io::Cursor::new(bytes));
        let words = words.map_err(|error| error.to_string())?;
        let (&header, mut rest) = words.split_first_chunk().ok_or(CUT_SHORT)?;
        let mut declarations = Vec::new();
        while let Some(&first) = rest.first() {
            let length = (first >> 16).max(1) as usize;
            let (own, after) = rest.split_at_checked(length).ok_or(CUT_SHORT)?;
            declarations.push(Instruction { code: first as u16, operands: own[1..].to_vec() });
            rest = after;
        }
        let first = declarations
            .iter()
            .position(|declaration| declaration.is(Op::Function))
            .ok_or(CUT_SHORT)?;
        Ok(Self { header, functions: declarations.split_off(first), declarations })
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header.to_vec();
        for Instruction { code, operands } in self.declarations.iter().chain(&self.functions) {
            words.push((operands.len() as u32 + 1) << 16 | u32::from(*code));
            words.extend(operands);
        }
        words
    }

    /// The operands of each `op` among the declarations.
    pub fn declared(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.declarations.iter().filter_map(move |declaration| declaration.of(op))
    }

    /// What follows `start` in the first `op` whose operands begin so.
    pub fn look_up(&self, op: Op, start: &[u32]) -> Option<&[u32]> {
        self.declared(op).find_map(|operands| operands.strip_prefix(start))
    }

    pub fn decoration(&self, target: Id, decoration: Decoration) -> Option<u32> {
        self.look_up(Op::Decorate, &[target, decoration as u32])?.first().copied()
    }

    pub fn name(&self, target: Id) -> Option<String> {
        let bytes = self.look_up(Op::Name, &[target])?.iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).ok()
    }

    pub fn new_id(&mut self) -> Id {
        self.header[ID_BOUND] += 1;
        self.header[ID_BOUND] - 1
    }

    /// The type that `op` makes of `operands`. It is declared if it is new, and a struct always is.
    pub fn type_id(&mut self, op: Op, operands: &[u32]) -> Id {
        let is_same = |it: &&[u32]| op != Op::TypeStruct && it.get(1..) == Some(operands);
        if let Some(known) = self.declared(op).find(is_same) {
            return known[0];
        }
        let id = self.new_id();
        self.declarations.push(Instruction::new(op, &[&[id], operands].concat()));
        id
    }

    /// Adds a variable of the storage `class`, which the entry point uses.
    pub fn add_variable(&mut self, class: u32, pointee: Id) -> Id {
        let (pointer, id) = (self.type_id(Op::TypePointer, &[class, pointee]), self.new_id());
        self.declarations.push(Instruction::new(Op::Variable, &[pointer, id, class]));
        let entries =
            self.declarations.iter_mut().filter(|declaration| declaration.is(Op::EntryPoint));
        entries.for_each(|entry| entry.operands.push(id));
        id
    }

    /// Adds a decoration. Those come before all types.
    pub fn annotate(&mut self, op: Op, operands: &[u32]) {
        let types = Op::TypeVoid as u16..=Op::TypeFunction as u16;
        let first_type =
            self.declarations.iter().position(|declaration| types.contains(&declaration.code));
        self.declarations.insert(first_type.unwrap_or_default(), Instruction::new(op, operands));
    }

    /// Puts `code` at the start of the first function, which glslang makes the entry point.
    pub fn begin_with(&mut self, code: Vec<Instruction>) {
        let is_prologue =
            |it: &&Instruction| [Op::Function, Op::Label, Op::Variable].iter().any(|&op| it.is(op));
        let start = self.functions.iter().take_while(is_prologue).count();
        self.functions.splice(start..start, code);
    }
}
