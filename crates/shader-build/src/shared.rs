//! The GLSL side of the list that the render crate shares with its shaders.

const PREAMBLE: &str = "\
// Written by `cargo xtask compile-shaders` from crates/render/src/shader/shared.rs.
#ifndef SHARED_GLSL
#define SHARED_GLSL
// An image that is only fetched from needs no sampler, of which some devices have 16 a stage.
#extension GL_EXT_samplerless_texture_functions : require

#define SHARED_IMAGE(type, name) layout(binding = BINDING_##name) uniform type name
#define SHARED_BLOCK(storage, name) layout(binding = BINDING_##name) storage name

";

macro_rules! shared {
    (
        bindings { $($binding:ident: $name:ident = $number:literal;)* }
        constants { $($(#[doc = $doc:literal])* $constant:ident: $kind:ty = $value:expr;)* }
    ) => {
        /// The text of `lib/shared.glsl`.
        pub fn glsl() -> String {
            let mut text = String::from(PREAMBLE);
            $(text += concat!("#define BINDING_", stringify!($name), " ", $number, "\n");)*
            text += "\n";
            $(
                $(text += concat!("//", $doc, "\n");)*
                let value: $kind = $value;
                text += &declaration(stringify!($kind), stringify!($constant), &value);
            )*
            text + "\n#endif\n"
        }
    };
}

include!("../../render/src/shader/shared.rs");

fn declaration(kind: &str, name: &str, value: &dyn std::fmt::Debug) -> String {
    let (kind, suffix) = match kind {
        "u32" => ("uint", "u"),
        "f32" | "f64" => ("float", ""),
        _ => ("int", ""),
    };
    format!("const {kind} {name} = {value:?}{suffix};\n")
}
