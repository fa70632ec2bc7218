//! The committed SPIR-V, and the bindings, constants and structs shared with it.

macro_rules! shared {
    (
        bindings { $($binding:ident: $name:ident = $number:literal;)* }
        constants { $($(#[$doc:meta])* $constant:ident: $kind:ty = $value:expr;)* }
    ) => {
        /// The names of the resources that more than one pass reads.
        pub(crate) mod binding {
            $(pub const $binding: &str = stringify!($name);)*
        }
        #[allow(dead_code, reason = "some only pass a value from another crate to GLSL")]
        pub(crate) mod shared {
            $($(#[$doc])* pub const $constant: $kind = $value;)*
        }
    };
}

include!("shared.rs");

/// The bytes of a compiled shader.
macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/spirv/", $name, ".spv"))
    };
}

/// Defines a struct that a shader reads, and a test that holds its field names, offsets and size
/// against every GLSL struct or block of the given name.
macro_rules! shader_struct {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident as $glsl:ident { $($field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $(pub $field: $kind,)* }

        #[cfg(test)]
        #[test]
        #[allow(non_snake_case)]
        fn $glsl() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field)),)*];
            $crate::shader::assert_layout(stringify!($glsl), &fields, size_of::<$name>());
        }
    };
}

pub(crate) use {shader_struct, spirv};

/// The ground's fragment shaders with one material in them.
#[derive(PartialEq)]
pub(crate) struct MaterialModules {
    /// `terrain.frag`, which shades triangles.
    pub direct: std::borrow::Cow<'static, [u8]>,
    /// `ground.frag`, which shades pixels from their depth. A user's material has none.
    pub resolving: Option<&'static [u8]>,
}

impl MaterialModules {
    /// Those of `shaders/materials/NAME.glsl`.
    pub fn named(name: &'static str) -> Result<Self, crate::Error> {
        const MODULES: &[(&str, &[u8], &[u8])] = &include!("../../spirv/materials.rs");
        let known = MODULES.iter().find(|known| known.0 == name);
        let &(_, direct, resolving) = known.ok_or(crate::Error::UnknownShader(name))?;
        Ok(Self { direct: direct.into(), resolving: Some(resolving) })
    }
}

#[cfg(test)]
pub(crate) fn assert_layout(name: &str, fields: &[(&str, usize)], size: usize) {
    use spirq::ty::Type;
    use spirq::var::Variable;

    fn collect(ty: &Type, structs: &mut Vec<Type>) {
        match ty {
            Type::Array(array) => collect(&array.element_ty, structs),
            Type::Struct(block) => {
                structs.push(ty.clone());
                block.members.iter().for_each(|member| collect(&member.ty, structs));
            }
            _ => {}
        }
    }

    let mut structs = Vec::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/spirv")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().unwrap() == "spv" {
            let code = std::fs::read(path).unwrap();
            for variable in &spirq::ReflectConfig::new().spv(code).reflect().unwrap()[0].vars {
                if let Variable::Descriptor { ty, .. } = variable {
                    collect(ty, &mut structs);
                }
            }
        }
    }
    structs.retain(|ty| ty.as_struct().unwrap().name() == Some(name));
    assert!(!structs.is_empty(), "no shader has a `{name}`");
    for ty in structs {
        let members = ty.as_struct().unwrap().members.iter();
        let reflected: Vec<_> =
            members.map(|it| (it.name.as_deref().unwrap(), it.offset.unwrap())).collect();
        assert_eq!(reflected, fields);
        assert_eq!(ty.nbyte(), Some(size));
    }
}
