//! Strongly connected components, without recursion: a chain of calls can be as long as the file.

use super::Arena;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// Starts at 1; 0 is not yet visited.
    order: usize,
    lowest: usize,
    done: bool,
}

/// Calls `found` with each component of the graph on `0..count`, after all those that it leads to.
pub fn components<Edges: Iterator<Item = usize>>(
    count: usize,
    edges: impl Fn(usize) -> Edges,
    mut found: impl FnMut(&[usize]),
) {
    let mut visits: Arena<usize, Visit> = (0..count).map(|_| Visit::default()).collect();
    let mut path = Vec::new();
    let mut open = Vec::new();
    let mut order = 0;
    for root in 0..count {
        let mut entering = Some(root).filter(|&root| visits[root].order == 0);
        loop {
            if let Some(vertex) = entering.take() {
                order += 1;
                visits[vertex] = Visit {
                    order,
                    lowest: order,
                    done: false,
                };
                path.push((vertex, open.len(), edges(vertex)));
                open.push(vertex);
            }
            let Some((vertex, base, rest)) = path.last_mut() else {
                break;
            };
            let (vertex, base) = (*vertex, *base);
            match rest.next() {
                Some(next) if visits[next].order == 0 => entering = Some(next),
                Some(next) if visits[next].done => {}
                Some(next) => visits[vertex].lowest = visits[vertex].lowest.min(visits[next].order),
                None => {
                    path.pop();
                    let Visit { order, lowest, .. } = visits[vertex];
                    if lowest == order {
                        found(open.get(base..).unwrap_or_default());
                        open.drain(base..)
                            .for_each(|member| visits[member].done = true);
                    } else if let Some(&(parent, ..)) = path.last() {
                        visits[parent].lowest = visits[parent].lowest.min(lowest);
                    }
                }
            }
        }
    }
}
