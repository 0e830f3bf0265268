#include "oracle/sweep/test_case.h"

#include "harness/labels.h"

static void write_number(FILE *stream, const char *before, double value, const float_format *f)
{
    const char *infinity = value > 0 ? "INFINITY" : "-INFINITY";
    fprintf(stream, "%s%s", before, isinf(value) ? infinity : number_label(value, f).text);
}

void write_test_case(FILE *stream, const position *p)
{
    static const char *const dtypes[] = {
        [SG_F16] = "SG_F16", [SG_BF16] = "SG_BF16", [SG_F32] = "SG_F32", [SG_F64] = "SG_F64"};
    const subject *s = &p->subject;
    fprintf(stream, "{\"%s\", %s, .length = %zu, ARGUMENTS(", function_label(s).text,
            dtypes[s->format->dtype], p->in.length);
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < p->in.length; i++) {
            write_number(stream, k == 0 && i == 0 ? "" : ", ", p->in.at[k][i], s->format);
        }
    }
    int k = 0;
    for (; is_activation(s) && sg_activation_param_name(s->act.kind, k) != NULL; k++) {
        write_number(stream, k == 0 ? "), .parameters = {" : ", ", rounded_activation(s).param[k],
                     parameter_format(s));
    }
    fprintf(stream, "%s%s%s%s},", k > 0 ? "}" : ")",
            s->act.accumulate == SG_F64 ? ", .in_f64 = true" : "",
            s->in_f32 ? ", .in_f32 = true" : "", s->beyond ? ", .beyond = true" : "");
}
