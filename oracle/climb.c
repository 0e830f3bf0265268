#include "oracle/climb.h"

#include "harness/fail.h"
#include "harness/labels.h"
#include "oracle/bounds.h"

/* A tournament: each round goes on from the higher half of the last one's summits, so many hills
 * are tried, and the highest gets the most steps. Sampling costs as much as one round. */
enum { STARTS = 16, ROUNDS = 5, MAX_FAILED_DRAWS = 1024 };

/* A climber walks on wherever the height is this share of its record. Roundings make the ground
 * rough, and one that never went down would stay on the first lucky stone. */
static const double tolerated_share = 0.6;

typedef struct {
    const subject *subject;
    input_gauge *gauge;
    random_state rng;
    position here;
    summit best;
    double height; /* negative until an input is measured */
} climber;

static void replace(position *old, const position *new)
{
    free_columns(&old->in);
    *old = copy_of(new);
}

/* Frees the position's columns. Returns its cost, which is 0 outside the bounded domain. */
static uint64_t visit(climber *c, position p)
{
    uint64_t cost = 0;
    if (is_in_bounded_domain(&p)) {
        cost = p.in.length;
        tally t = c->gauge(&p.subject, &p.in);
        c->best.tally.count += t.count;
        c->best.tally.total_error += t.total_error;
        /* A parameter can change the bound. */
        double height = t.worst.error * (bound_of(c->subject) / bound_of(&p.subject));
        if (height >= tolerated_share * c->height) {
            replace(&c->here, &p);
        }
        if (height > c->height) {
            replace(&c->best.position, &p);
            c->best.tally.worst = t.worst;
            c->height = height;
        }
    }
    free_columns(&p.in);
    return cost;
}

static void sample_start(climber *c, const regime_list *regimes, uint64_t budget)
{
    int failures = 0;
    for (uint64_t spent = 0; spent < budget;) {
        const regime *r = &regimes->at[random_bits(&c->rng) % regimes->count];
        position p = {*c->subject, allocate_columns(is_by_rows(c->subject) ? r->row_length : 1)};
        draw_input(c->subject, r, &c->rng, &p.in, 0);
        uint64_t cost = visit(c, p);
        spent += cost;
        failures = cost > 0 ? 0 : failures + 1;
        if (failures == MAX_FAILED_DRAWS) {
            harness_fail("the ranges are outside the bounded domain of %s",
                         subject_label(c->subject).text);
        }
    }
}

static void ascend(climber *c, uint64_t budget)
{
    const subject *s = c->subject;
    bool rounding_leads = s->format->dtype == SG_F64 && !is_by_rows(s) && !is_activation(s);
    replace(&c->here, &c->best.position);
    for (uint64_t spent = 0; spent < budget;) {
        position p = moved(&c->here, &c->rng);
        /* Not always, since a shift breaks ties between the arguments. */
        if (rounding_leads && !random_one_in(&c->rng, 4)) {
            shift_to_roughest(&p, &c->best.tally.worst, &c->rng);
        }
        spent += visit(c, p);
    }
}

/* Stable, so that the result is the same with every C library. */
static void sort_highest_first(climber *team, int size)
{
    for (int i = 1; i < size; i++) {
        for (int j = i; j > 0 && team[j].height > team[j - 1].height; j--) {
            climber higher = team[j];
            team[j] = team[j - 1];
            team[j - 1] = higher;
        }
    }
}

summit climb(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
             input_gauge *gauge, const observer *watcher)
{
    random_state seeds = random_seeded(seed);
    climber team[STARTS];
    for (int k = 0; k < STARTS; k++) {
        team[k] = (climber){s, gauge, random_seeded(random_bits(&seeds)), .height = -1};
    }
    for (int round = 0; round < ROUNDS; round++) {
        int size = STARTS >> round;
        uint64_t budget = count / (ROUNDS + 1) / (uint64_t)size + 1;
#pragma omp parallel for schedule(dynamic)
        for (int k = 0; k < size; k++) {
            if (round == 0) {
                sample_start(&team[k], regimes, budget);
            }
            ascend(&team[k], budget);
        }
        sort_highest_first(team, size);
        for (int k = size / 2; watcher != NULL && k < size; k++) {
            const summit *top = &team[k].best;
            watcher->notify(watcher->context, &top->position.subject, &top->tally.worst, 1,
                            (round + 2.0) / (ROUNDS + 1));
        }
    }
    summit highest = team[0].best;
    for (int k = 1; k < STARTS; k++) {
        highest.tally.count += team[k].best.tally.count;
        highest.tally.total_error += team[k].best.tally.total_error;
        free_columns(&team[k].best.position.in);
    }
    for (int k = 0; k < STARTS; k++) {
        free_columns(&team[k].here.in);
    }
    return highest;
}
