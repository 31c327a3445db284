//! One budget among many requests.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wayfold_query::core::work;
use wayfold_query::{Agent, FieldRequest, Priority, Queue, RequestError, Ticket};

use crate::worlds::{PLAIN, ROOMS, long, mixed, panicking, short};

/// The tickets in the order of their answers.
fn finish(queue: &mut Queue, budget: usize) -> Vec<Ticket> {
    while queue.run(budget) > 0 {}
    std::iter::from_fn(|| queue.pop()).map(|(ticket, _)| ticket).collect()
}

#[test]
fn any_budget_gives_the_answers_of_a_plain_call_and_is_overrun_by_one_step_at_most() {
    let requests = mixed(40);
    for budget in [1, 50, 3000, usize::MAX / 2] {
        let mut queue = Queue::new();
        let priorities = [Priority::Low, Priority::Urgent, Priority::Normal].into_iter().cycle();
        let pushes = requests.iter().zip(priorities);
        let tickets: Vec<_> = pushes
            .map(|(request, priority)| queue.push(&ROOMS, request.clone(), priority))
            .collect();
        while queue.backlog() > 0 {
            let spent = queue.run(budget);
            assert!(spent <= budget + work::TABLE + 2 * work::REGION, "{spent} of {budget}");
            assert!(spent >= budget || queue.backlog() == 0, "budget was left over");
        }
        for (ticket, request) in tickets.into_iter().zip(&requests) {
            assert_eq!(queue.take(ticket), Some(ROOMS.route(request)));
        }
        assert!(queue.is_empty());
    }
}

#[test]
fn a_queue_for_plans_gives_the_plans_of_a_plain_call() {
    let mut queue = Queue::for_plans();
    for request in mixed(10) {
        let ticket = queue.push(&ROOMS, request.clone(), Priority::Normal);
        while queue.run(50) > 0 {}
        assert_eq!(queue.take(ticket), Some(ROOMS.plan(&request)));
    }
}

#[test]
fn a_higher_priority_passes_a_search_that_has_begun() {
    let mut queue = Queue::new();
    let low = queue.push(&PLAIN, short(), Priority::Low);
    let normal = queue.push(&PLAIN, long(), Priority::Normal);
    queue.run(5000);
    let high = queue.push(&PLAIN, long(), Priority::High);
    assert_eq!(finish(&mut queue, 100), [high, normal, low]);
}

#[test]
fn a_request_that_changes_priority_keeps_its_work() {
    let mut queue = Queue::new();
    let first = queue.push(&PLAIN, long(), Priority::Low);
    queue.run(8000);
    let second = queue.push(&PLAIN, long(), Priority::Normal);
    assert!(queue.set_priority(first, Priority::High));
    queue.run(3000);
    assert_eq!(queue.take(first), Some(PLAIN.route(&long())));
    assert!(!queue.set_priority(first, Priority::Low) && queue.take(second).is_none());
}

#[test]
fn a_long_search_neither_holds_up_short_ones_nor_is_starved_by_them() {
    let mut queue = Queue::new();
    let slow = queue.push(&PLAIN, long(), Priority::Normal);
    let mut answered = Vec::new();
    for _ in 0..100 {
        // More than a frame can answer, so the backlog only grows.
        for _ in 0..200 {
            queue.push(&PLAIN, short(), Priority::Normal);
        }
        queue.run(500);
        answered.extend(std::iter::from_fn(|| queue.pop()).map(|(ticket, _)| ticket));
    }
    let place = answered.iter().position(|&ticket| ticket == slow);
    assert!(place.is_some_and(|place| place > 20) && queue.backlog() > 0, "{place:?}");
}

#[test]
fn a_request_can_be_cancelled_while_waiting_running_or_answered() {
    let mut queue = Queue::new();
    let answered = queue.push(&PLAIN, short(), Priority::High);
    let tickets = [0; 6].map(|_| queue.push(&PLAIN, long(), Priority::Normal));
    queue.run(2000);
    for ticket in [answered, tickets[0], tickets[5]] {
        assert!(queue.contains(ticket) && queue.cancel(ticket));
        assert!(!queue.contains(ticket) && !queue.cancel(ticket) && queue.take(ticket).is_none());
    }
    let mut rest = finish(&mut queue, 1000);
    rest.sort();
    assert_eq!(rest, tickets[1..5]);
}

#[test]
fn a_bad_request_and_a_panicking_link_cost_lose_no_other_request() {
    let mut queue = Queue::new();
    let [bad, panics, good] = [short().with_snap(-1.0), panicking(), short()]
        .map(|request| queue.push(&ROOMS, request, Priority::Normal));
    assert!(catch_unwind(AssertUnwindSafe(|| queue.run(usize::MAX))).is_err());
    queue.run(usize::MAX);
    assert!(matches!(queue.take(bad), Some(Err(RequestError::Invalid(_)))));
    assert_eq!(queue.take(good), Some(ROOMS.route(&short())));
    assert!(!queue.contains(panics) && queue.is_empty());
}

#[test]
fn fields_matrices_and_alternatives_share_the_budget_and_come_out_as_from_a_plain_call() {
    let requests = mixed(6);
    let places: Vec<_> = requests.iter().map(|request| request.start()).collect();
    let (wanted, agent) = (FieldRequest::new(places[0]), Agent::new().with_radius(0.3));
    for budget in [1, 400] {
        let mut queue = Queue::new();
        let field = queue.push_field(&ROOMS, wanted.clone(), Priority::Low);
        let reach = queue.push_reach(&ROOMS, wanted.clone().with_max_cost(30.0), Priority::Normal);
        let matrix = queue.push_matrix(
            &ROOMS,
            places.clone(),
            places[..2].to_vec(),
            agent.clone(),
            Priority::Normal,
        );
        let [others, none] = [4, 0]
            .map(|most| queue.push_alternatives(&ROOMS, requests[1].clone(), most, Priority::Low));
        let dropped = queue.push_field(&ROOMS, wanted.clone(), Priority::High);
        while queue.backlog() > 0 {
            assert!(queue.run(budget) <= budget + work::TABLE + 2 * work::REGION);
        }
        assert!(
            queue.pop().is_none() && queue.take_reach(field).is_none() && queue.cancel(dropped)
        );
        assert!(
            queue
                .take_field(field)
                .unwrap()
                .unwrap()
                .nodes()
                .eq(ROOMS.field(&wanted).unwrap().nodes())
        );
        assert!(queue.take_reach(reach).unwrap().unwrap().nodes().all(|node| node.cost <= 30.001));
        assert_eq!(
            queue.take_matrix(matrix),
            Some(ROOMS.cost_matrix(places.clone(), places[..2].to_vec(), &agent))
        );
        assert_eq!(queue.take_alternatives(others), Some(ROOMS.alternatives(&requests[1], 4)));
        assert!(queue.take_alternatives(none).unwrap().is_err() && queue.is_empty());
    }
}
