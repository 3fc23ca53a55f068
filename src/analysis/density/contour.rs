//! Closed contours of a square grid, by marching squares.

/// A cell's corners, anticlockwise. Side `k` runs from corner `k` to the next.
const CORNERS: [(usize, usize); 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];

/// The outlines of where `values`, stored by rows, reach a positive `level`, as `[column, row]`.
///
/// All outside the grid counts as zero, so every ring closes. The inside is always on the left.
pub fn rings(values: &[f32], size: usize, level: f32) -> Vec<Vec<[f32; 2]>> {
    let stride = size + 2;
    let mut padded = vec![0.0; stride * stride];
    for (row, values) in values.chunks(size).enumerate() {
        padded[(row + 1) * stride + 1..][..size].copy_from_slice(values);
    }
    // For each grid edge that a contour crosses: the place, and the edge that it crosses next.
    let mut links = vec![None; 2 * stride * stride];
    for row in 0..=size {
        for column in 0..=size {
            let node = row * stride + column;
            let corners = [padded[node], padded[node + 1], padded[node + stride + 1], padded[node + stride]];
            if corners.iter().filter(|corner| **corner >= level).count() % 4 == 0 {
                continue;
            }
            let is_inside = |corner: usize| corners[corner % 4] >= level;
            let edges = [2 * node, 2 * (node + 1) + 1, 2 * (node + stride), 2 * node + 1];
            for side in (0..4).filter(|&side| is_inside(side) && !is_inside(side + 1)) {
                // At a saddle this joins the two high corners, which keeps a thin ridge in one piece.
                let exit = (side + 1..side + 4).find(|&exit| is_inside(exit + 1)).unwrap_or(side) % 4;
                let next = (side + 1) % 4;
                let share = (corners[side] - level) / (corners[side] - corners[next]);
                let between = |from: usize, to: usize| from as f32 + share * (to as f32 - from as f32) - 1.0;
                let (from, to) = (CORNERS[side], CORNERS[next]);
                let place = [between(column + from.0, column + to.0), between(row + from.1, row + to.1)];
                links[edges[side]] = Some((place, edges[exit]));
            }
        }
    }
    let mut rings = Vec::new();
    for start in 0..links.len() {
        let (mut ring, mut edge) = (Vec::new(), start);
        while let Some((place, next)) = links[edge].take() {
            ring.push(place);
            edge = next;
        }
        if !ring.is_empty() {
            rings.push(ring);
        }
    }
    rings
}
