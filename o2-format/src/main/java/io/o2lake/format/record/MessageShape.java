package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.airlift.slice.Slice;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that the fields of a protobuf message have in JSON. */
final class MessageShape {
    record Field(
            int number,
            Slice name,
            boolean repeated,
            @Nullable EnumDescriptor values) {}

    private final Field[] fields;
    private final byte[][] writtenNames;

    private MessageShape(Stream<Field> fields) {
        this.fields = fields.toArray(Field[]::new);
        this.writtenNames = Arrays.stream(this.fields)
                .map(field -> JsonSplice.name(field.name().toStringUtf8()).getBytes())
                .toArray(byte[][]::new);
    }

    /** Takes the names in camel case, and also as the definition has them. */
    static MessageShape of(Descriptor message) {
        return new MessageShape(Stream.<Function<FieldDescriptor, String>>of(
                        FieldDescriptor::getJsonName, FieldDescriptor::getName)
                .flatMap(naming -> message.getFields().stream()
                        .map(field -> new Field(
                                field.getNumber(),
                                utf8Slice(naming.apply(field)),
                                field.isRepeated(),
                                field.getType() == FieldDescriptor.Type.ENUM ? field.getEnumType() : null))));
    }

    static MessageShape of(Field... fields) {
        return new MessageShape(Arrays.stream(fields));
    }

    static Field single(int number, String name) {
        return new Field(number, utf8Slice(name), false, null);
    }

    static Field repeated(int number, String name) {
        return new Field(number, utf8Slice(name), true, null);
    }

    /** Passes a member's name, and returns its field if it has one. Most of OTLP's JSON is names, nearly all of them compact. */
    @Nullable
    Field readName(JsonCursor json) throws BadRecordException {
        for (int index = 0; index < fields.length; index++) {
            if (json.skipName(writtenNames[index])) {
                return fields[index];
            }
        }
        Slice name = json.name();
        for (Field field : fields) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        return null;
    }
}
