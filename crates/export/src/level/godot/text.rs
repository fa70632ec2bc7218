//! Godot's text format for scenes and resources. No text of a user's is written in it.

use std::fmt::{Display, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine3A, Mat3};

/// A scene or a resource that is being put together.
#[derive(Default)]
pub struct Document {
    links: String,
    resources: String,
    nodes: String,
    count: u32,
}

/// Names with their values, as text.
pub type Properties<'a> = &'a [(&'a str, &'a dyn Display)];

impl Document {
    /// The value that stands for the file at `path`, which is relative to this one.
    pub fn link(&mut self, kind: &str, path: &str) -> String {
        self.count += 1;
        _ = writeln!(
            self.links,
            "[ext_resource type=\"{kind}\" path=\"{path}\" id=\"{}\"]",
            self.count
        );
        format!("ExtResource(\"{}\")", self.count)
    }

    /// The value that stands for a resource which it holds.
    pub fn resource(&mut self, kind: &str, properties: Properties<'_>) -> String {
        self.count += 1;
        let head = format!("sub_resource type=\"{kind}\" id=\"r{}\"", self.count);
        section(&mut self.resources, &head, properties);
        format!("SubResource(\"r{}\")", self.count)
    }

    /// `parent` is a path from the root, which is `.` and has none itself.
    pub fn node(
        &mut self,
        name: &str,
        kind: &str,
        parent: Option<&str>,
        properties: Properties<'_>,
    ) {
        let parent = parent.map(|path| format!(" parent=\"{path}\"")).unwrap_or_default();
        section(
            &mut self.nodes,
            &format!("node name=\"{name}\" type=\"{kind}\"{parent}"),
            properties,
        );
    }

    /// Puts the scene at `path` under `parent`.
    pub fn instance(&mut self, name: &str, parent: &str, path: &str) {
        let scene = self.link("PackedScene", path);
        section(
            &mut self.nodes,
            &format!("node name=\"{name}\" parent=\"{parent}\" instance={scene}"),
            &[],
        );
    }

    /// The text of a .tscn. Format 4 is the first with bytes in base 64.
    pub fn into_scene(self) -> String {
        ["[gd_scene format=4]\n\n", &self.links, &self.resources, &self.nodes].concat()
    }

    /// The text of a .tres.
    pub fn into_resource(mut self, kind: &str, properties: Properties<'_>) -> String {
        section(&mut self.resources, "resource", properties);
        format!("[gd_resource type=\"{kind}\" format=4]\n\n{}{}", self.links, self.resources)
    }
}

fn section(text: &mut String, head: &str, properties: Properties<'_>) {
    _ = writeln!(text, "\n[{head}]");
    properties.iter().for_each(|(name, value)| _ = writeln!(text, "{name} = {value}"));
}

pub fn bytes(bytes: &[u8]) -> String {
    format!("PackedByteArray(\"{}\")", BASE64_STANDARD.encode(bytes))
}

/// Such as `Vector3(1, 2, 3)`.
pub fn numbers(kind: &str, values: impl IntoIterator<Item = f32>) -> String {
    let mut text = format!("{kind}(");
    for (index, value) in values.into_iter().enumerate() {
        text += if index > 0 { ", " } else { "" };
        _ = if value.is_nan() { write!(text, "nan") } else { write!(text, "{value}") };
    }
    text + ")"
}

pub fn transform(own: Affine3A) -> String {
    let rows = Mat3::from(own.matrix3).transpose().to_cols_array();
    numbers("Transform3D", rows.into_iter().chain(own.translation.to_array()))
}
