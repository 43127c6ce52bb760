package io.o2lake.connector.metrics;

import io.o2lake.connector.LakeColumn;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.type.VarcharType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Gathers samples into a page, in which each series' labels are stored once. */
final class SampleRows {
    private static final int PAGE_ROWS = 16 << 10;

    private final List<Labels> series = new ArrayList<>();
    private final LongArrayList hashes = new LongArrayList();
    private final IntArrayList seriesOfRows = new IntArrayList();
    private final LongArrayList micros = new LongArrayList();
    private final LongArrayList values = new LongArrayList();
    private final Int2ObjectMap<Histogram> histograms = new Int2ObjectOpenHashMap<>();

    boolean isFull() {
        return micros.size() >= PAGE_ROWS || series.size() >= PAGE_ROWS;
    }

    /** Adds samples from an index on, until it is full, and returns the next index. A stale marker is no sample. */
    int add(Labels labels, long hash, Samples samples, int from) {
        int index = from;
        for (; index < samples.size() && !isFull(); index++) {
            Histogram histogram = samples.histogram(index);
            if (histogram != null) {
                histograms.put(micros.size(), histogram);
            }
            if (!Samples.isStale(samples.values()[index])) {
                seriesOfRows.add(series.size());
                micros.add(samples.times()[index] * 1000);
                values.add(Double.doubleToLongBits(histogram == null ? samples.values()[index] : histogram.count()));
            }
        }
        series.add(labels);
        hashes.add(hash);
        return index;
    }

    Page toPage(List<MetricColumn> columns) {
        return new Page(micros.size(), columns.stream().map(this::block).toArray(Block[]::new));
    }

    private Block block(MetricColumn column) {
        return switch (column.role()) {
            case TIME -> LakeColumn.Time.TIMESTAMP.toSql(longs(micros));
            case VALUE -> longs(values);
            case HASH -> bySeries(longs(hashes));
            case LABEL ->
                bySeries(texts(series.size(), index -> series.get(index).get(column.label())));
            case LABELS -> bySeries(maps());
            case HISTOGRAM ->
                texts(
                        micros.size(),
                        row -> histograms.containsKey(row) ? Histograms.describe(histograms.get(row)) : "");
        };
    }

    private static Block longs(LongArrayList numbers) {
        return new LongArrayBlock(numbers.size(), Optional.empty(), numbers.elements());
    }

    private Block bySeries(Block values) {
        return DictionaryBlock.create(micros.size(), values, seriesOfRows.elements());
    }

    /** An empty text is null. */
    private static Block texts(int count, IntFunction<String> texts) {
        BlockBuilder block = VarcharType.VARCHAR.createBlockBuilder(null, count);
        IntStream.range(0, count).mapToObj(texts).forEach(text -> {
            if (text.isEmpty()) {
                block.appendNull();
            } else {
                VarcharType.VARCHAR.writeString(block, text);
            }
        });
        return block.build();
    }

    private Block maps() {
        MapBlockBuilder block = MetricColumn.LABELS_TYPE.createBlockBuilder(null, series.size());
        series.forEach(labels -> block.buildEntry((names, texts) -> labels.forEach((name, value) -> {
            VarcharType.VARCHAR.writeString(names, name);
            VarcharType.VARCHAR.writeString(texts, value);
        })));
        return block.build();
    }
}
