//! Holds a user's compiled material against the engine's own.

use spirq::entry_point::EntryPoint;
use spirq::ty::{StructMember, Type};
use spirq::var::Variable;

use tarnfall_landscape::Error;

/// The engine's own layered material, which declares all that is offered.
const ENGINE: &[u8] = include_bytes!("../../../spirv/interface.spv");
const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_FUNCTION: u32 = 54;
const OP_FUNCTION_END: u32 = 56;
const OP_FUNCTION_CALL: u32 = 57;

pub(super) struct Interface {
    pub has_layers: bool,
}

/// A module may leave out any resource and any member, so blocks grow at the end or into padding.
pub(super) fn check_interface(module: &[u8]) -> Result<Interface, Error> {
    let refuse = |problem: &str| Error::Material(problem.into());
    let (own, engine) = (reflect(module).map_err(refuse)?, reflect(ENGINE).map_err(refuse)?);
    if own.exec_model != engine.exec_model || own.name != engine.name {
        return Err(refuse("it is not a fragment shader"));
    }
    let is_stage = |it: &&Variable| matches!(it, Variable::Input { .. } | Variable::Output { .. });
    if !engine
        .vars
        .iter()
        .filter(is_stage)
        .all(|wanted| own.vars.iter().any(|var| fits(var, wanted)))
    {
        return Err(refuse("its inputs and outputs are not those of a terrain material"));
    }
    let is_known = |it: &&Variable| {
        matches!(it, Variable::SpecConstant { .. })
            || engine.vars.iter().any(|offered| fits(it, offered))
    };
    if let Some(stranger) = own.vars.iter().find(|var| !is_known(var)) {
        let block = stranger.ty().as_struct().and_then(|block| block.name());
        let name = block.or(stranger.name()).unwrap_or("a resource with no name");
        return Err(refuse(&format!(
            "it declares `{name}`, which the engine does not offer in that form"
        )));
    }
    Ok(Interface { has_layers: own.vars.iter().any(|it| it.name() == Some("weight_tiles")) })
}

/// Members that mean nothing to a material, whose room may since have been put to other use.
fn is_padding(member: &StructMember) -> bool {
    let names = ["unused", "spare", "light_map_scale", "light_map_offset"];
    member.name.as_deref().is_some_and(|name| names.contains(&name))
}

fn fits(own: &Variable, offered: &Variable) -> bool {
    let is_in_place = match (own, offered) {
        (Variable::Input { location: own, .. }, Variable::Input { location, .. })
        | (Variable::Output { location: own, .. }, Variable::Output { location, .. }) => {
            own == location
        }
        (
            Variable::Descriptor { desc_bind: own, nbind: 1, .. },
            Variable::Descriptor { desc_bind, .. },
        ) => own == desc_bind,
        _ => false,
    };
    is_in_place
        && match (own.ty(), offered.ty()) {
            (Type::Struct(own), Type::Struct(offered)) => {
                own.name == offered.name
                    && own
                        .members
                        .iter()
                        .all(|member| is_padding(member) || offered.members.contains(member))
            }
            (own_type, offered_type) => own_type == offered_type && own.name() == offered.name(),
        }
}

fn reflect(module: &[u8]) -> Result<EntryPoint, &'static str> {
    const DAMAGED: &str = "it is cut short or damaged";
    let (words, rest) = module.as_chunks();
    let words = Vec::from_iter(words.iter().map(|&word| u32::from_le_bytes(word)));
    if words.first() != Some(&MAGIC) {
        return Err("it is not SPIR-V");
    }
    if !rest.is_empty() || !is_whole(&words) {
        return Err(DAMAGED);
    }
    // The parser trusts its input in places.
    let entries = std::panic::catch_unwind(|| {
        spirq::ReflectConfig::new().spv(words.as_slice()).ref_all_rscs(true).reflect().ok()
    });
    entries.ok().flatten().and_then(|mut entries| entries.pop()).ok_or(DAMAGED)
}

/// Whether its instructions fill it exactly, and every function that is called is there.
fn is_whole(words: &[u32]) -> bool {
    let (mut rest, mut last) = (words.get(HEADER_WORDS..).unwrap_or_default(), 0);
    let (mut defined, mut called) = (Vec::new(), Vec::new());
    while let Some(first) = rest.first() {
        let Some((instruction, after)) = rest.split_at_checked((first >> 16).max(1) as usize)
        else {
            return false;
        };
        (rest, last) = (after, first & 0xFFFF);
        defined.extend(instruction.get(2).filter(|_| last == OP_FUNCTION));
        called.extend(instruction.get(3).filter(|_| last == OP_FUNCTION_CALL));
    }
    last == OP_FUNCTION_END && called.iter().all(|id: &u32| defined.contains(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_engines_material_passes_and_every_truncation_of_it_is_refused() {
        assert!(check_interface(ENGINE).unwrap().has_layers);
        let refusal = |module: &[u8]| check_interface(module).err().unwrap().to_string();
        assert!(refusal(b"Surface material").contains("not SPIR-V"));
        assert!((4..ENGINE.len()).all(|length| refusal(&ENGINE[..length]).contains("cut short")));
    }
}
