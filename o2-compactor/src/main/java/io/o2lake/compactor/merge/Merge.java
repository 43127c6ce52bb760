package io.o2lake.compactor.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.airlift.log.Logger;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.MergeJob;
import io.o2lake.catalog.Publications;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFileWriter;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.DamagedInputException;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.FileSummary;
import io.o2lake.lake.publish.Input;
import io.o2lake.lake.publish.NewFile;
import io.o2lake.lake.publish.Upload;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/**
 * Replaces some files of one hour and partition with one. Row groups that are at least half full are copied as they
 * are, with their part of the sidecar. The others are put together and encoded anew, one row group at a time.
 */
public final class Merge {
    private static final Logger log = Logger.get(Merge.class);
    private static final long MAX_DECODED_BYTES = 128 << 20;

    public enum Outcome {
        SWAPPED,
        /** Nothing changed but the inputs' state: one is damaged, or no longer live. */
        INPUTS_CHANGED,
        LEASE_LOST
    }

    private interface Layout {
        Outcome merge(StreamSchema stream, List<Input> inputs) throws IOException;
    }

    private record Piece(Input input, int rowGroup, int rowCount, long decodedBytes) {}

    private final Lake lake;
    private final MergeJob job;
    private final BooleanSupplier stopping;

    public Merge(Lake lake, MergeJob job, BooleanSupplier stopping) {
        this.lake = lake;
        this.job = job;
        this.stopping = stopping;
    }

    /** After an exception the swap may or may not have happened, and the job must be claimed anew to go on. */
    public Outcome run(List<FileList.Entry> entries) throws IOException {
        return run(entries, this::mergeRows);
    }

    /** The same for samples. */
    public Outcome run(SamplePlan plan) throws IOException {
        return run(plan.inputs(), (stream, inputs) -> {
            SampleMerge samples = new SampleMerge(inputs, plan.rules(), stopping);
            if (samples.leavesNothing()) {
                lake.catalog()
                        .removals()
                        .expire(stream.id(), inputs.stream().map(Input::file).toList());
                return Outcome.INPUTS_CHANGED;
            }
            return replace(stream, inputs, samples::upload);
        });
    }

    private Outcome run(List<FileList.Entry> entries, Layout layout) throws IOException {
        if (!lake.store()
                .hasRoomFor(entries.stream()
                        .mapToLong(entry -> entry.file().storedBytes())
                        .sum())) {
            throw new IOException("%s has no room for a merge".formatted(lake.store()));
        }
        try (Closer closer = Closer.create()) {
            return layout.merge(
                    lake.catalog().streams().find(job.streamId()).orElseThrow().schema(),
                    entries.stream()
                            .map(entry -> closer.register(new Input(lake, job.streamId(), entry)))
                            .toList());
        } catch (DamagedInputException e) {
            log.error("Merges will leave out a damaged file: %s", e.getMessage());
            return Outcome.INPUTS_CHANGED;
        }
    }

    private Outcome mergeRows(StreamSchema stream, List<Input> inputs) throws IOException {
        Map<String, ColumnType> columns = columns(stream, inputs);
        FileSummary summary = inputs.stream()
                .map(Input::file)
                .map(FileSummary::of)
                .reduce(FileSummary::plus)
                .orElseThrow();
        return replace(stream, inputs, (key, origin) -> {
            NewFile output = new NewFile(key, columns, summary, origin);
            return output.upload(writer -> {
                for (List<Piece> rowGroup : rowGroups(inputs)) {
                    write(rowGroup, output, writer);
                }
            });
        });
    }

    private Outcome replace(StreamSchema stream, List<Input> inputs, BiFunction<FileKey, FileOrigin, Upload> upload)
            throws IOException {
        List<LakeFile> files = inputs.stream().map(Input::file).toList();
        List<FileOrigin.Flush> flushes = new ArrayList<>();
        for (Input input : inputs) {
            flushes.addAll(FileOrigin.of(input.footer()).flushes());
        }

        Publications publications = lake.catalog().publications();
        FileKey key = FileKey.create(
                stream.name(), job.startMicros(), files.getFirst().key().partition());
        OptionalLong ordinal = publications.stage(job, key);
        if (ordinal.isEmpty()) {
            return refusal(files);
        }
        FileOrigin origin = FileOrigin.merged(
                stream,
                ordinal.getAsLong(),
                flushes,
                files.stream().map(file -> file.key().file()).toList());
        LakeFile written;
        try {
            written = upload.apply(key, origin).writeAfter(List.of(), lake.store());
            NewFile.sync(lake.store(), List.of(written));
        } catch (IOException e) {
            // On a full disk, what was written must not wait for the upload timeout.
            publications.abandon(List.of(key));
            throw e;
        }
        if (publications.swap(job, files, written)) {
            return Outcome.SWAPPED;
        }
        publications.abandon(List.of(key));
        return refusal(files);
    }

    private Outcome refusal(List<LakeFile> inputs) {
        return lake.catalog().files().live(job.streamId(), job.startMicros(), job.endMicros()).stream()
                        .map(FileList.Entry::file)
                        .collect(toSet())
                        .containsAll(inputs)
                ? Outcome.LEASE_LOST
                : Outcome.INPUTS_CHANGED;
    }

    /** A column keeps its stored type if all inputs agree on it, and otherwise takes the stream's. */
    private static Map<String, ColumnType> columns(StreamSchema stream, List<Input> inputs) throws IOException {
        Map<String, ColumnType> types = new HashMap<>();
        for (Input input : inputs) {
            input.footer()
                    .columns()
                    .forEach((name, type) -> types.merge(
                            name, type, (known, _) -> known == type ? type : requireNonNull(stream.type(name))));
        }
        return Maps.toMap(stream.storedColumns(types.keySet()).keySet(), name -> requireNonNull(types.get(name)));
    }

    private static List<List<Piece>> rowGroups(List<Input> inputs) throws IOException {
        List<List<Piece>> rowGroups = new ArrayList<>();
        List<Piece> filling = new ArrayList<>();
        for (Input input : inputs) {
            for (int index = 0; index < input.footer().rowGroupCount(); index++) {
                Piece piece = new Piece(input, index, input.footer().rowCount(index), input.decodedBytes(index));
                if (fullness(List.of(piece)) >= 0.5) {
                    rowGroups.add(List.of(piece));
                    continue;
                }
                if (filling.isEmpty() || fullness(filling) + fullness(List.of(piece)) > 1) {
                    filling = new ArrayList<>();
                    rowGroups.add(filling);
                }
                filling.add(piece);
            }
        }
        return rowGroups;
    }

    private static double fullness(List<Piece> pieces) {
        return Math.max(
                (double) pieces.stream().mapToInt(Piece::rowCount).sum() / RowGroupLimits.MAX_ROWS,
                (double) pieces.stream().mapToLong(Piece::decodedBytes).sum() / MAX_DECODED_BYTES);
    }

    private void write(List<Piece> pieces, NewFile output, DataFileWriter writer) throws IOException {
        if (stopping.getAsBoolean()) {
            throw new InterruptedIOException("the compactor is stopping");
        }
        if (pieces.size() == 1
                && pieces.getFirst().input().copy(pieces.getFirst().rowGroup(), output, writer)) {
            return;
        }
        List<DataFileWriter.ColumnSource> sources = new ArrayList<>();
        int rowCount = 0;
        for (Piece piece : pieces) {
            sources.add(piece.input().decode(piece.rowGroup(), rowCount));
            rowCount += piece.rowCount();
        }
        writer.writeRowGroup(rowCount, (name, column) -> {
            for (DataFileWriter.ColumnSource source : sources) {
                source.fill(name, column);
            }
        });
    }
}
