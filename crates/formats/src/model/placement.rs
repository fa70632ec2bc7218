//! Where a model's nodes, joints and instances put each of its primitives, at rest.

use glam::{Mat4, Quat, Vec4};
use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Node, Primitive, Skin};

use super::accessors;
use super::container::{Container, whole_number};
use super::document::INSTANCING;
use crate::Problem;

/// Nodes that are visited, and copies of primitives. A loop among the nodes would have no end.
const MOST_PARTS: usize = 100_000;

/// The default scene.
pub struct Hierarchy<'a> {
    pub parts: Vec<Placed<'a>>,
    /// From each node's space to the model's; `None` for one that is not in the scene.
    pub transforms: Vec<Option<Mat4>>,
}

/// One copy of a primitive.
pub struct Placed<'a> {
    pub primitive: Primitive<'a>,
    /// Of its morph targets.
    pub weights: Vec<f32>,
    transform: Mat4,
    skin: Option<Skin<'a>>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(document: &'a Document, container: &Container) -> Result<Self, Problem> {
        let scene = document.default_scene().or_else(|| document.scenes().next());
        let roots = scene.iter().flat_map(|scene| scene.nodes());
        let mut waiting = Vec::from_iter(roots.map(|node| (node, Mat4::IDENTITY)));
        let mut hierarchy =
            Self { parts: Vec::new(), transforms: vec![None; document.nodes().len()] };
        let mut visited = 0;
        while let Some((node, parent)) = waiting.pop() {
            let own = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            hierarchy.transforms[node.index()] = Some(own);
            for instance in instances(&node, document, container)? {
                hierarchy.place(&node, own * instance);
                require_few(hierarchy.parts.len())?;
            }
            waiting.extend(node.children().map(|child| (child, own)));
            visited += 1;
            require_few(visited + waiting.len() + hierarchy.parts.len())?;
        }
        Ok(hierarchy)
    }

    /// For each of the `count` vertices of `part`, from its mesh's space to the model's.
    pub fn vertex_transforms(
        &self,
        part: &Placed<'_>,
        count: usize,
        container: &Container,
    ) -> Result<Vec<Mat4>, Problem> {
        let Some(skin) = &part.skin else { return Ok(vec![part.transform; count]) };
        let joints = self.joint_matrices(skin, container)?;
        let mut sums = vec![Mat4::ZERO; count];
        for set in 0.. {
            let read =
                |semantic| accessors::attribute(part.primitive.get(&semantic), count, container);
            let (Some(indices), Some(weights)) =
                (read(Semantic::Joints(set))?, read(Semantic::Weights(set))?)
            else {
                break;
            };
            for (sum, (indices, weights)) in sums.iter_mut().zip(indices.iter().zip(weights)) {
                for (index, weight) in indices.to_array().into_iter().zip(weights.to_array()) {
                    *sum += joints.get(index as usize).map_or(Mat4::ZERO, |joint| *joint * weight);
                }
            }
        }
        // A vertex that no joint holds stays where its node puts it.
        let normalised = |sum: Mat4| match sum.w_axis.w {
            total if total > 0.0 => sum / total,
            _ => part.transform,
        };
        Ok(sums.into_iter().map(normalised).collect())
    }

    /// From the skinned mesh's space to the model's, whatever node holds that mesh.
    fn joint_matrices(&self, skin: &Skin<'_>, container: &Container) -> Result<Vec<Mat4>, Problem> {
        let count = skin.joints().count();
        let inverse_binds = match skin.inverse_bind_matrices() {
            Some(accessor) => accessors::matrices(&accessor, count, container)?,
            None => vec![Mat4::IDENTITY; count],
        };
        let matrix = |(joint, inverse_bind): (Node<'_>, Mat4)| {
            self.transforms[joint.index()].map_or(Mat4::ZERO, |pose| pose * inverse_bind)
        };
        Ok(skin.joints().zip(inverse_binds).map(matrix).collect())
    }

    fn place(&mut self, node: &Node<'a>, transform: Mat4) {
        let Some(mesh) = node.mesh() else { return };
        let weights = node.weights().or(mesh.weights()).unwrap_or_default();
        for primitive in mesh.primitives() {
            if matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
            {
                let weights =
                    weights.iter().copied().take(primitive.morph_targets().len()).collect();
                self.parts.push(Placed { primitive, weights, transform, skin: node.skin() });
            }
        }
    }
}

/// The copies of a node's mesh, in the node's space. Without the extension there is one.
fn instances(
    node: &Node<'_>,
    document: &Document,
    container: &Container,
) -> Result<Vec<Mat4>, Problem> {
    let Some(extension) = node.extension_value(INSTANCING) else { return Ok(vec![Mat4::IDENTITY]) };
    let accessors = ["TRANSLATION", "ROTATION", "SCALE"]
        .map(|name| document.accessors().nth(whole_number(&extension["attributes"][name])?));
    let count = accessors.iter().flatten().next().map_or(1, gltf::Accessor::count);
    require_few(count)?;
    let [translations, rotations, scales] =
        accessors.map(|accessor| accessors::attribute(accessor, count, container));
    let translations = translations?.unwrap_or_else(|| vec![Vec4::ZERO; count]);
    let rotations = rotations?.unwrap_or_else(|| vec![Vec4::W; count]);
    let scales = scales?.unwrap_or_else(|| vec![Vec4::ONE; count]);
    let instance = |index: usize| {
        let rotation = Quat::from_vec4(rotations[index].normalize_or(Vec4::W));
        let (scale, translation) = (scales[index].truncate(), translations[index].truncate());
        Mat4::from_scale_rotation_translation(scale, rotation, translation)
    };
    Ok((0..count).map(instance).collect())
}

fn require_few(parts: usize) -> Result<(), Problem> {
    let refusal = "the model has over 100,000 nodes and parts, or its nodes form a loop; join its \
        meshes and export it again";
    if parts > MOST_PARTS { Err(Problem::Unsupported(refusal.into())) } else { Ok(()) }
}
