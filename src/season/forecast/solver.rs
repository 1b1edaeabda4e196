//! Solves a positive definite system by conjugate gradients, without ever holding its matrix.

/// Bounds the time. Convergence takes far fewer steps, unless boards are linked in one long chain.
const MOST_STEPS: usize = 200;

/// Improves `solution` until the residual is `tolerance` times as long as `goal`.
///
/// `diagonal` need only be roughly that of the matrix.
pub fn solve(
    times_matrix: impl Fn(&[f64]) -> Vec<f64>,
    diagonal: &[f64],
    goal: &[f64],
    solution: &mut [f64],
    tolerance: f64,
) {
    let scaled = |vector: &[f64]| Vec::from_iter(vector.iter().zip(diagonal).map(|(x, d)| x / d));
    let enough = tolerance.powi(2) * dot(goal, &scaled(goal));
    let mut residual = goal.to_vec();
    add(&mut residual, -1.0, &times_matrix(solution));
    let mut direction = scaled(&residual);
    let mut size = dot(&residual, &direction);
    for _ in 0..MOST_STEPS {
        if size <= enough {
            break;
        }
        let change = times_matrix(&direction);
        let step = size / dot(&direction, &change);
        add(solution, step, &direction);
        add(&mut residual, -step, &change);
        let mut next = scaled(&residual);
        let next_size = dot(&residual, &next);
        add(&mut next, next_size / size, &direction);
        (direction, size) = (next, next_size);
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, x)| *sum += factor * x);
}
