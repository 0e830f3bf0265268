/* The names of subjects and of their inputs. */
#ifndef HARNESS_LABELS_H
#define HARNESS_LABELS_H

#include "harness/subject.h"

/* A string that can be returned by value. */
typedef struct {
    char text[256];
} label;

void label_append(label *l, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

const char *argument_name(const subject *s, int index);

/* In place of its upstream gradient, a sample of the plain backward has the sum of the row's other
 * shapes, which with x and alpha decides its method. */
bool reports_other_shapes(const subject *s, int index);

/* In the fewest digits, from 6 up, that give the value back. */
label number_label(double value, const float_format *f);

label output_label(const subject *s, int output);     /* d_da */
label function_label(const subject *s);               /* softplus_grad */
label precision_label(const subject *s);              /* f32 in f64 */
label parameter_label(const subject *s);              /* (beta = 2); empty for the defaults */
label subject_label(const subject *s);                /* all three */
label input_label(const subject *s, const sample *p); /* x = 0.5, a = 3 */

#endif
