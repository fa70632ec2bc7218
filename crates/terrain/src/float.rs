//! Comparisons that are one instruction and vectorise, which `f32::min` and `f32::max` are not.
//! If either value is NaN, they give the second.

#[inline(always)]
pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn positive(value: f32) -> f32 {
    larger(value, 0.0)
}
