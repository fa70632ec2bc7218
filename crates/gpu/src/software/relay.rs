//! Hands a fragment shader its uniforms as flat inputs, which the vertex shader reads for it.
//!
//! Lavapipe 22 reads a uniform lane by lane in a fragment shader: 22 instructions for each float,
//! which is over half of a pass such as the lighting. An input takes one. This is done to the
//! SPIR-V, so that the GLSL stays plain and other drivers get it as it is.

use std::collections::BTreeSet;

use spirv::{Decoration, Op, StorageClass};

use crate::spirv::{Id, Instruction, Module};

/// Lavapipe passes 32 vectors between stages, and the built-in ones count.
const LOCATIONS: u32 = 29;
const INPUT: u32 = StorageClass::Input as u32;
const OUTPUT: u32 = StorageClass::Output as u32;
const UNIFORM: u32 = StorageClass::Uniform as u32;

/// A scalar or a vector in a uniform block.
#[derive(Clone, Copy, PartialEq)]
struct Uniform {
    binding: u32,
    /// In bytes.
    offset: u32,
    scalar: Scalar,
    components: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Float,
    Integer { signedness: u32 },
}

/// A uniform, and where it passes between the stages.
#[derive(Clone, Copy)]
struct Relayed {
    uniform: Uniform,
    location: u32,
    component: u32,
    /// The fragment shader's variable.
    input: Id,
}

/// Relays the uniforms that `fragment` reads by constant indices, for as long as there is room.
/// Returns the bindings that `vertex` now reads as well.
pub(crate) fn relay_uniforms(
    vertex: &mut Module,
    fragment: &mut Module,
    constants: &[u32],
) -> BTreeSet<u32> {
    let (first_location, mut relayed) = (first_free_location(vertex), Vec::<Relayed>::new());
    for at in fragment.live_instructions(constants) {
        let Some(&[pointer, result, block, ref indices @ ..]) =
            fragment.functions[at].of(Op::AccessChain)
        else {
            continue;
        };
        let Some((uniform, within)) = Uniform::reached(fragment, block, indices) else { continue };
        let Some(&[pointee]) = fragment.look_up(Op::TypePointer, &[pointer, UNIFORM]) else {
            continue;
        };
        let (within, known) = (within.to_vec(), relayed.iter().find(|it| it.uniform == uniform));
        let Some(Relayed { input, .. }) = known.copied().or_else(|| {
            let new = Relayed::beside(&relayed, uniform, first_location, fragment)?;
            Some(*relayed.push_mut(new))
        }) else {
            continue;
        };
        let pointer = fragment.type_id(Op::TypePointer, &[INPUT, pointee]);
        fragment.functions[at].operands = [&[pointer, result, input], &within[..]].concat();
    }
    let copies = relayed.iter().flat_map(|it| it.copy_in(vertex)).collect();
    vertex.begin_with(copies);
    relayed.iter().map(|it| it.uniform.binding).collect()
}

/// There is none if an output of the shader's own may take more than one.
fn first_free_location(vertex: &Module) -> u32 {
    let after = |variable: &[u32]| {
        let location = vertex.decoration(variable[1], Decoration::Location)?;
        let &type_id = vertex.look_up(Op::TypePointer, &[variable[0], OUTPUT])?.first()?;
        let is_vector = vertex.look_up(Op::TypeVector, &[type_id]).is_some();
        Some(if is_vector || Scalar::of(vertex, type_id).is_some() {
            location + 1
        } else {
            LOCATIONS
        })
    };
    vertex.declared(Op::Variable).filter_map(after).max().unwrap_or_default()
}

impl Uniform {
    /// The one that `indices` lead to from the variable `block`, and the indices that go on into it.
    fn reached<'a>(module: &Module, block: Id, mut indices: &'a [Id]) -> Option<(Self, &'a [Id])> {
        let variable = module.declared(Op::Variable).find(|it| it[1..] == [block, UNIFORM])?;
        let mut type_id = *module.look_up(Op::TypePointer, &[variable[0], UNIFORM])?.first()?;
        let (binding, mut offset) = (module.decoration(block, Decoration::Binding)?, 0);
        loop {
            let (scalar, components) = match module.look_up(Op::TypeVector, &[type_id]) {
                Some(&[scalar, components]) => (scalar, components),
                _ => (type_id, 1),
            };
            let constant = |id: &Id| module.declared(Op::Constant).find(|it| it[1] == *id);
            let index = indices.first().and_then(constant).map(|it| it[2]);
            if let Some(scalar) = Scalar::of(module, scalar) {
                let whole = Self { binding, offset, scalar, components };
                let part = |index: u32| Self { offset: offset + 4 * index, components: 1, ..whole };
                return Some(index.map_or((whole, indices), |index| (part(index), &[])));
            }
            let (index, _) = (index?, indices.split_off_first());
            if let Some(members) = module.look_up(Op::TypeStruct, &[type_id]) {
                let member = [type_id, index, Decoration::Offset as u32];
                offset += module.look_up(Op::MemberDecorate, &member)?.first()?;
                type_id = *members.get(index as usize)?;
            } else {
                offset += index * module.decoration(type_id, Decoration::ArrayStride)?;
                type_id = *module.look_up(Op::TypeArray, &[type_id])?.first()?;
            }
        }
    }

    fn type_in(self, module: &mut Module) -> Id {
        let scalar = match self.scalar {
            Scalar::Float => module.type_id(Op::TypeFloat, &[32]),
            Scalar::Integer { signedness } => module.type_id(Op::TypeInt, &[32, signedness]),
        };
        match self.components {
            1 => scalar,
            components => module.type_id(Op::TypeVector, &[scalar, components]),
        }
    }
}

impl Scalar {
    fn of(module: &Module, type_id: Id) -> Option<Self> {
        match module.look_up(Op::TypeInt, &[type_id, 32]) {
            Some(&[signedness]) => Some(Self::Integer { signedness }),
            _ => module.look_up(Op::TypeFloat, &[type_id, 32]).map(|_| Self::Float),
        }
    }
}

impl Relayed {
    /// In the first location that the `others` leave room in. Only like scalars may share one.
    fn beside(
        others: &[Self],
        uniform: Uniform,
        first: u32,
        fragment: &mut Module,
    ) -> Option<Self> {
        let (location, component) = (first..LOCATIONS).find_map(|location| {
            let mut sharers = others.iter().filter(|other| other.location == location);
            let taken: u32 = sharers.clone().map(|it| it.uniform.components).sum();
            let is_alike = sharers.all(|it| it.uniform.scalar == uniform.scalar);
            (is_alike && taken + uniform.components <= 4).then_some((location, taken))
        })?;
        let mut own = Self { uniform, location, component, input: 0 };
        own.input = own.declare(fragment, INPUT);
        Some(own)
    }

    fn declare(&self, module: &mut Module, class: u32) -> Id {
        let type_id = self.uniform.type_in(module);
        let id = module.add_variable(class, type_id);
        module.annotate(Op::Decorate, &[id, Decoration::Flat as u32]);
        module.annotate(Op::Decorate, &[id, Decoration::Location as u32, self.location]);
        module.annotate(Op::Decorate, &[id, Decoration::Component as u32, self.component]);
        id
    }

    /// The code that reads it, through a block that has no other member, and passes it on.
    fn copy_in(&self, vertex: &mut Module) -> [Instruction; 3] {
        let Uniform { binding, offset, .. } = self.uniform;
        let type_id = self.uniform.type_in(vertex);
        let block_type = vertex.type_id(Op::TypeStruct, &[type_id]);
        let block = vertex.add_variable(UNIFORM, block_type);
        vertex.annotate(Op::Decorate, &[block_type, Decoration::Block as u32]);
        vertex.annotate(Op::MemberDecorate, &[block_type, 0, Decoration::Offset as u32, offset]);
        vertex.annotate(Op::Decorate, &[block, Decoration::DescriptorSet as u32, 0]);
        vertex.annotate(Op::Decorate, &[block, Decoration::Binding as u32, binding]);
        let (output, whole, value) =
            (self.declare(vertex, OUTPUT), vertex.new_id(), vertex.new_id());
        [
            Instruction::new(Op::Load, &[block_type, whole, block]),
            Instruction::new(Op::CompositeExtract, &[type_id, value, whole, 0]),
            Instruction::new(Op::Store, &[output, value]),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lighting_of_bare_ground_is_left_with_no_uniform_to_read() {
        let module = |name: &str| {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../render/spirv");
            Module::parse(&std::fs::read(format!("{folder}/{name}.spv")).unwrap()).unwrap()
        };
        let (mut vertex, mut fragment) = (module("fullscreen.vert"), module("lighting.frag"));
        let reads = |module: &Module, constants: &[u32]| {
            let live = module.live_instructions(constants).into_iter();
            let chains = live.filter_map(|at| module.functions[at].of(Op::AccessChain));
            chains.filter(|it| module.look_up(Op::TypePointer, &[it[0], UNIFORM]).is_some()).count()
        };
        let (bare, planted) = ([0; 4], [0, 0, 0, 1]);
        assert!(reads(&fragment, &bare) > 30 && reads(&vertex, &bare) == 0);
        assert_eq!(relay_uniforms(&mut vertex, &mut fragment, &bare), BTreeSet::from([0, 1]));
        assert!(reads(&fragment, &bare) == 0 && reads(&fragment, &planted) > 0);
    }
}
