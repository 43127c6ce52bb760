package io.o2lake.compactor.crash;

import com.google.common.collect.Sets;
import io.o2lake.ingester.WatchedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Follows the changes below a folder, and knows which of them a power cut could still undo. */
final class DiskCache implements WatchedFiles.Watcher {
    /** What a disk holds after a cut. */
    record Image(List<Path> folders, Map<Path, byte[]> files) {
        void writeTo(Path root) throws IOException {
            for (Path folder : folders) {
                Files.createDirectory(root.resolve(folder));
            }
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                Files.write(root.resolve(file.getKey()), file.getValue());
            }
        }
    }

    /** How much of what was not synced reaches the disk. */
    enum Luck {
        NOTHING,
        SOME,
        ALL;

        boolean keeps(Random random) {
            return this == ALL || (this == SOME && random.nextInt(4) > 0);
        }
    }

    private sealed interface Node {}

    /** The first version is the synced one, and the last the current. */
    private record Content(List<byte[]> versions) implements Node {}

    private record Folder(Map<String, Node> synced, Map<String, Node> current) implements Node {
        Folder() {
            this(new TreeMap<>(), new TreeMap<>());
        }
    }

    private final Path root;
    private final Folder top = new Folder();

    DiskCache(Path root) {
        this.root = root;
    }

    @Override
    public void see(WatchedFiles.Change change) throws IOException {
        Path path = change.path();
        switch (change.action()) {
            case CREATE_FOLDER -> siblings(path).put(name(path), new Folder());
            case CREATE -> siblings(path).put(name(path), new Content(new ArrayList<>(List.of(new byte[0]))));
            case WRITE, TRUNCATE -> ((Content) find(path)).versions().add(Files.readAllBytes(path));
            case RENAME ->
                siblings(path).put(name(path), siblings(change.source()).remove(name(change.source())));
            case DELETE -> siblings(path).remove(name(path));
            case SYNC -> {
                switch (find(path)) {
                    case Content(List<byte[]> versions) ->
                        versions.subList(0, versions.size() - 1).clear();
                    case Folder folder -> {
                        folder.synced().clear();
                        folder.synced().putAll(folder.current());
                    }
                }
            }
        }
    }

    boolean isSynced(Path path) {
        return switch (find(path)) {
            case Content content -> content.versions().size() == 1;
            case Folder folder -> names(folder).stream().allMatch(name -> isSynced(folder, name));
        };
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSynced(Folder folder, String name) {
        return folder.synced().get(name) == folder.current().get(name);
    }

    Image cut(Luck luck, Random random) {
        Image image = new Image(new ArrayList<>(), new HashMap<>());
        copy(top, Path.of(""), image, luck, random);
        return image;
    }

    private static void copy(Folder folder, Path path, Image image, Luck luck, Random random) {
        for (String name : names(folder)) {
            switch ((isSynced(folder, name) || luck.keeps(random) ? folder.current() : folder.synced()).get(name)) {
                case null -> {}
                case Content content -> image.files().put(path.resolve(name), tear(content.versions(), luck, random));
                case Folder child -> {
                    image.folders().add(path.resolve(name));
                    copy(child, path.resolve(name), image, luck, random);
                }
            }
        }
    }

    /** The unsynced bytes of some version are cut short, or have a hole where they were written out of order. */
    private static byte[] tear(List<byte[]> versions, Luck luck, Random random) {
        if (versions.size() == 1 || luck != Luck.SOME) {
            return luck == Luck.ALL ? versions.getLast() : versions.getFirst();
        }
        byte[] bytes = versions.get(random.nextInt(1, versions.size())).clone();
        int from = random.nextInt(Math.min(versions.getFirst().length, bytes.length), bytes.length + 1);
        if (random.nextBoolean()) {
            return Arrays.copyOf(bytes, from);
        }
        Arrays.fill(bytes, from, Math.min(bytes.length, from + 128), (byte) 0);
        return bytes;
    }

    private static Set<String> names(Folder folder) {
        return Sets.union(folder.synced().keySet(), folder.current().keySet());
    }

    private Node find(Path path) {
        return path.equals(root) ? top : siblings(path).get(name(path));
    }

    private Map<String, Node> siblings(Path path) {
        return ((Folder) find(path.getParent())).current();
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }
}
