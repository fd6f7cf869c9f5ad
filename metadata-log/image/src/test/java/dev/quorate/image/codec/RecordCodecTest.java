package dev.quorate.image.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.KafkaRecords;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.RandomRecords;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.RecordType;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.metadata.MetadataRecordType;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordCodecTest {
    private static final Origin ORIGIN = new Origin("User:alice", "10.0.0.1", (short) 19);

    @Test
    void knowsEveryTypeThatKafkaDoes() {
        assertThat(Arrays.stream(RecordType.values()).map(RecordType::id))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(MetadataRecordType.values())
                        .map(type -> (int) type.id())
                        .toList());
    }

    @Property(tries = 300, seed = "1")
    void kafkaReadsWhatWeWriteAndWouldWriteTheSameBytes(@ForAll Random random, @ForAll MetadataVersion version) {
        RandomRecords records = new RandomRecords(random, version);
        for (RecordType type : RecordType.values()) {
            MetadataRecord record = records.next(type);
            byte[] bytes = RecordCodec.toBytes(record, version);
            ApiMessageAndVersion read = KafkaRecords.read(bytes);

            assertThat(read.message()).isEqualTo(KafkaRecords.of(record));
            assertThat(KafkaRecords.write(read.message(), read.version())).isEqualTo(bytes);
            assertThat(RecordCodec.read(ByteBuffer.wrap(bytes)))
                    .isEqualTo(record)
                    .hasSameHashCodeAs(record);
            if (type != RecordType.BROKER_REGISTRATION_CHANGE) {
                assertThat(read.version()).isEqualTo(kafkasVersion(type, version));
            }
        }
    }

    @Test
    void weReadEveryVersionThatKafkaWrites() {
        Random random = new Random(2);
        for (RecordType type : RecordType.values()) {
            var kafkaType = MetadataRecordType.fromId((short) type.id());
            for (int version = kafkaType.lowestSupportedVersion();
                    version <= kafkaType.highestSupportedVersion();
                    version++) {
                int written = 0;
                for (int i = 0; i < 120; i++) {
                    MetadataVersion content =
                            MetadataVersion.ofLevel(random.nextInt(7, 34)).orElseThrow();
                    written += readsAsKafkaDoes(KafkaRecords.of(new RandomRecords(random, content).next(type)), version)
                            ? 1
                            : 0;
                }
                assertThat(written).as("%s v%d", type, version).isPositive();
            }
        }
    }

    /** False if this version cannot hold the message. */
    private static boolean readsAsKafkaDoes(ApiMessage message, int version) {
        byte[] bytes;
        try {
            bytes = KafkaRecords.write(message, version);
        } catch (UnsupportedVersionException e) {
            return false;
        }
        assertThat(KafkaRecords.of(RecordCodec.read(ByteBuffer.wrap(bytes))))
                .isEqualTo(KafkaRecords.read(bytes).message());
        return true;
    }

    @Property(tries = 30, seed = "3")
    void anOriginTravelsWhereKafkaIgnoresIt(@ForAll Random random) {
        for (RecordType type : RecordType.values()) {
            MetadataRecord record = new RandomRecords(random, MetadataVersion.LATEST).next(type);
            ByteBuffer bytes = ByteBuffer.wrap(RecordCodec.toBytes(record, MetadataVersion.LATEST, ORIGIN));

            assertThat(RecordCodec.readAttributed(bytes)).isEqualTo(new RecordCodec.Attributed(record, ORIGIN));
            ApiMessage kafka = KafkaRecords.read(bytes.array()).message();
            assertThat(kafka.unknownTaggedFields()).hasSize(1);
            kafka.unknownTaggedFields().clear();
            assertThat(kafka).isEqualTo(KafkaRecords.of(record));
        }
    }

    @Test
    void aFenceCauseTravelsWhereKafkaIgnoresIt() {
        for (FenceCause cause : FenceCause.values()) {
            for (MetadataVersion version : List.of(MetadataVersion.OLDEST, MetadataVersion.LATEST)) {
                var record = BrokerRegistrationChangeRecord.fence(101, 7, cause);
                byte[] bytes = RecordCodec.toBytes(record, version, ORIGIN);
                assertThat(RecordCodec.readAttributed(ByteBuffer.wrap(bytes)))
                        .isEqualTo(new RecordCodec.Attributed(record, ORIGIN));

                ApiMessage kafka = KafkaRecords.read(bytes).message();
                assertThat(kafka.unknownTaggedFields()).hasSize(2);
                kafka.unknownTaggedFields().clear();
                var plain = BrokerRegistrationChangeRecord.fence(101, 7);
                assertThat(kafka).isEqualTo(KafkaRecords.of(plain));

                // A cause that a later release adds.
                bytes[bytes.length - 1] = 99;
                assertThat(RecordCodec.read(ByteBuffer.wrap(bytes))).isEqualTo(plain);
            }
        }
    }

    @Property(tries = 30, seed = "4")
    void unknownTagsAndVersionsAreSkipped(@ForAll Random random) {
        for (RecordType type : RecordType.values()) {
            MetadataRecord record = new RandomRecords(random, MetadataVersion.LATEST).next(type);
            ApiMessage message = KafkaRecords.of(record);
            message.unknownTaggedFields().add(new RawTaggedField(77, new byte[] {1, 2, 3}));

            byte[] bytes = KafkaRecords.write(message, message.highestSupportedVersion());
            bytes[2]++;

            assertThat(RecordCodec.readAttributed(ByteBuffer.wrap(bytes)))
                    .isEqualTo(new RecordCodec.Attributed(record, null));
        }
    }

    @Property(tries = 30, seed = "5")
    void contentThatTheMetadataVersionCannotHoldIsNotDropped(@ForAll Random random) {
        for (RecordType type : RecordType.values()) {
            MetadataRecord record = new RandomRecords(random, MetadataVersion.LATEST).next(type);

            assertThat(KafkaRecords.read(RecordCodec.toBytes(record, MetadataVersion.OLDEST))
                            .message())
                    .isEqualTo(KafkaRecords.of(record));
        }
    }

    @Test
    void aBrokerChangeHasTheVersionOfItsContent() {
        List<UUID> directories = List.of(new UUID(1, 1));
        assertThat(Stream.of(
                                BrokerRegistrationChangeRecord.fence(1, 2),
                                BrokerRegistrationChangeRecord.controlledShutdown(1, 2),
                                BrokerRegistrationChangeRecord.onlineDirs(1, 2, directories),
                                BrokerRegistrationChangeRecord.cordon(1, 2, List.of()))
                        .map(record -> (int) KafkaRecords.read(RecordCodec.toBytes(record, MetadataVersion.LATEST))
                                .version()))
                .containsExactly(0, 1, 2, 3);
    }

    @ParameterizedTest
    @CsvSource({
        "02140000, frame version is 2",
        "011e0000, is unknown",
        "0114000000, 1 bytes follow",
        "011400, ends too early",
        "011c00ffffffff07, runs past",
        "011c00ffffffff7f, too large",
        "011c000000, is null"
    })
    void badBytesAreRefusedWithTheReason(String hex, String reason) {
        assertThatThrownBy(() -> RecordCodec.read(ByteBuffer.wrap(HexFormat.of().parseHex(hex))))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aStringThatKafkaCouldNotReadIsNeverWritten() {
        MetadataRecord longest = new ClearElrRecord("x".repeat(32_767));
        assertThat(KafkaRecords.read(RecordCodec.toBytes(longest, MetadataVersion.LATEST))
                        .message())
                .isEqualTo(KafkaRecords.of(longest));
        assertThatThrownBy(() -> RecordCodec.toBytes(new ClearElrRecord("é".repeat(16_384)), MetadataVersion.LATEST))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("32767");
    }

    @Test
    void secretsStayOutOfText() {
        byte[] key = {99, 98, 97};
        assertThat(new ConfigRecord(ConfigRecord.BROKER, "1", "ssl.key.password", "hunter2").toString())
                .contains("ssl.key.password")
                .doesNotContain("hunter2");
        assertThat(new UserScramCredentialRecord("alice", UserScramCredentialRecord.SHA_256, key, key, key, 4096)
                        .toString())
                .contains("alice")
                .doesNotContain("98");
    }

    private static short kafkasVersion(RecordType type, MetadataVersion version) {
        var kafka = org.apache.kafka.server.common.MetadataVersion.fromFeatureLevel(version.level());
        return switch (type) {
            case PARTITION -> kafka.partitionRecordVersion();
            case PARTITION_CHANGE -> kafka.partitionChangeRecordVersion();
            case REGISTER_BROKER -> kafka.registerBrokerRecordVersion();
            default -> 0;
        };
    }

    @Test
    void anEncoderServesRecordsOfAnySizeInTurn() {
        var encoder = new RecordEncoder();
        for (int members : new int[] {126, 127, 20_000, 0, 3}) {
            MetadataRecord record = PartitionChangeRecord.of(new UUID(-1, -2), Integer.MIN_VALUE)
                    .isr(IntStream.range(0, members).toArray())
                    .leader(7)
                    .build();
            ByteBuffer bytes = ByteBuffer.allocate(encoder.encode(record, MetadataVersion.LATEST, null));
            encoder.copyTo(bytes);

            assertThat(KafkaRecords.read(bytes.array()).message()).isEqualTo(KafkaRecords.of(record));
            assertThat(RecordCodec.read(bytes.flip())).isEqualTo(record);
        }
    }
}
