package io.o2lake.promql.syntax;

import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a function or an aggregation takes and gives. The last parameter's type repeats up to {@code most}. */
public record Signature(String name, List<Type> parameters, int least, int most, Type result) {
    private static final Map<String, Signature> FUNCTIONS = new HashMap<>();
    private static final Map<String, Signature> AGGREGATIONS = new HashMap<>();

    static {
        vector("abs ceil floor exp sqrt ln log2 log10 sgn deg rad", Type.VECTOR);
        vector("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", Type.VECTOR);
        vector("absent sort sort_desc timestamp start_timestamp", Type.VECTOR);
        vector("histogram_avg histogram_count histogram_sum histogram_stddev histogram_stdvar", Type.VECTOR);
        vector("rate increase delta irate idelta deriv changes resets", Type.MATRIX);
        vector("avg_over_time sum_over_time min_over_time max_over_time count_over_time mad_over_time", Type.MATRIX);
        vector("stddev_over_time stdvar_over_time first_over_time last_over_time", Type.MATRIX);
        vector("absent_over_time present_over_time", Type.MATRIX);
        vector("ts_of_first_over_time ts_of_last_over_time ts_of_min_over_time ts_of_max_over_time", Type.MATRIX);
        vector("quantile_over_time", Type.SCALAR, Type.MATRIX);
        vector("predict_linear", Type.MATRIX, Type.SCALAR);
        vector("double_exponential_smoothing", Type.MATRIX, Type.SCALAR, Type.SCALAR);
        vector("clamp", Type.VECTOR, Type.SCALAR, Type.SCALAR);
        vector("clamp_min clamp_max", Type.VECTOR, Type.SCALAR);
        vector("histogram_quantile", Type.SCALAR, Type.VECTOR);
        vector("histogram_fraction", Type.SCALAR, Type.SCALAR, Type.VECTOR);
        vector("label_replace", Type.VECTOR, Type.STRING, Type.STRING, Type.STRING, Type.STRING);
        vector("vector", Type.SCALAR);
        varying("year month day_of_month day_of_week day_of_year days_in_month hour minute", 0, 1, Type.VECTOR);
        varying("round", 1, 2, Type.VECTOR, Type.SCALAR);
        varying("info", 1, 2, Type.VECTOR);
        varying("histogram_quantiles", 3, 12, Type.VECTOR, Type.STRING, Type.SCALAR);
        varying("label_join", 3, Integer.MAX_VALUE, Type.VECTOR, Type.STRING);
        varying("sort_by_label sort_by_label_desc", 1, Integer.MAX_VALUE, Type.VECTOR, Type.STRING);
        define(FUNCTIONS, "pi time start end step range", 0, 0, Type.SCALAR);
        define(FUNCTIONS, "min_of max_of", 2, 2, Type.SCALAR, Type.SCALAR);
        define(FUNCTIONS, "scalar", 1, 1, Type.SCALAR, Type.VECTOR);

        define(AGGREGATIONS, "sum avg count min max group stddev stdvar", 1, 1, Type.VECTOR, Type.VECTOR);
        define(AGGREGATIONS, "topk bottomk quantile limitk limit_ratio", 2, 2, Type.VECTOR, Type.SCALAR, Type.VECTOR);
        define(AGGREGATIONS, "count_values", 2, 2, Type.VECTOR, Type.STRING, Type.VECTOR);
    }

    private static void vector(String names, Type... parameters) {
        varying(names, parameters.length, parameters.length, parameters);
    }

    private static void varying(String names, int least, int most, Type... parameters) {
        define(FUNCTIONS, names, least, most, Type.VECTOR, parameters);
    }

    private static void define(
            Map<String, Signature> table, String names, int least, int most, Type result, Type... parameters) {
        for (String name : Splitter.on(' ').split(names)) {
            table.put(name, new Signature(name, List.of(parameters), least, most, result));
        }
    }

    public static Collection<Signature> functions() {
        return Collections.unmodifiableCollection(FUNCTIONS.values());
    }

    static @Nullable Signature function(String name) {
        return FUNCTIONS.get(name);
    }

    static @Nullable Signature aggregation(String name) {
        return AGGREGATIONS.get(name);
    }

    public Type parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }
}
