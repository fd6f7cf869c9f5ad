package dev.quorate.controller.credential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.SecurityFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.credential.DescribeScramCredentials;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData.UserName;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.junit.jupiter.api.Test;

class ScramCredentialsTest {
    private static final byte SHA_256 = UserScramCredentialRecord.SHA_256;

    private SecurityFixture state = new SecurityFixture(MetadataVersion.LATEST);

    @Test
    void storesTheKeysOfThePassword() throws GeneralSecurityException {
        ScramFormatter formatter = new ScramFormatter(ScramMechanism.SCRAM_SHA_256);
        ScramCredential expected = formatter.generateCredential("secret", 4096);

        alter(
                List.of(),
                set("alice")
                        .setSalt(expected.salt())
                        .setSaltedPassword(formatter.saltedPassword("secret", expected.salt(), 4096)));

        assertThat(state.image.scram().get("alice", SHA_256))
                .isEqualTo(new UserScramCredentialRecord(
                        "alice", SHA_256, expected.salt(), expected.storedKey(), expected.serverKey(), 4096));
    }

    @Test
    void eachUserStandsOrFailsAlone() {
        alter(List.of(), set("gone"), set("both"));

        List<String> results = alter(
                List.of("gone", "both", "absent"),
                set("both"),
                set("absent"),
                set("new"),
                set("twice"),
                set("twice"),
                set("twice"),
                set(""),
                set("few").setIterations(4095),
                set("many").setIterations(16_385),
                set("odd").setMechanism((byte) 3),
                set("blank").setSaltedPassword(new byte[0]),
                set("salty").setSalt(new byte[AlterScramCredentials.MAX_SALT_BYTES + 1]));

        assertThat(results)
                .containsExactly(
                        "gone NONE",
                        "both DUPLICATE_RESOURCE",
                        "absent RESOURCE_NOT_FOUND",
                        "new NONE",
                        "twice DUPLICATE_RESOURCE",
                        " UNACCEPTABLE_CREDENTIAL",
                        "few UNACCEPTABLE_CREDENTIAL",
                        "many UNACCEPTABLE_CREDENTIAL",
                        "odd UNSUPPORTED_SASL_MECHANISM",
                        "blank UNKNOWN_SERVER_ERROR",
                        "salty UNACCEPTABLE_CREDENTIAL");
        assertThat(describe()).containsExactlyInAnyOrder("both NONE 1", "new NONE 1");
    }

    @Test
    void describesNamedUsers() {
        alter(List.of(), set("alice"), set("bob"));
        alter(List.of(), set("alice").setMechanism(UserScramCredentialRecord.SHA_512));

        assertThat(describe("alice", "bob", "bob", "carol"))
                .containsExactly("alice NONE 2", "bob DUPLICATE_RESOURCE 0", "carol RESOURCE_NOT_FOUND 0");
    }

    @Test
    void needsItsMetadataVersion() {
        state = new SecurityFixture(MetadataVersion.V3_5_IV1);

        assertThat(alter(List.of(), set("alice"))).containsExactly("alice UNSUPPORTED_VERSION");
    }

    private static ScramCredentialUpsertion set(String user) {
        return new ScramCredentialUpsertion()
                .setName(user)
                .setMechanism(SHA_256)
                .setIterations(4096)
                .setSalt(new byte[] {1})
                .setSaltedPassword(new byte[] {2});
    }

    private List<String> alter(List<String> deletions, ScramCredentialUpsertion... upsertions) {
        var request = new AlterUserScramCredentialsRequestData()
                .setUpsertions(List.of(upsertions))
                .setDeletions(deletions.stream()
                        .map(user -> new ScramCredentialDeletion().setName(user).setMechanism(SHA_256))
                        .toList());
        return state
                .write(new AlterScramCredentials(), new TestCall<>(Apis.ALTER_USER_SCRAM_CREDENTIALS, request))
                .results()
                .stream()
                .map(result -> result.user() + " " + Errors.forCode(result.errorCode()))
                .toList();
    }

    private List<String> describe(String... users) {
        var request = new DescribeUserScramCredentialsRequestData()
                .setUsers(Stream.of(users)
                        .map(user -> new UserName().setName(user))
                        .toList());
        return state
                .read(new DescribeScramCredentials(), new TestCall<>(Apis.DESCRIBE_USER_SCRAM_CREDENTIALS, request))
                .results()
                .stream()
                .map(result -> result.user() + " " + Errors.forCode(result.errorCode()) + " "
                        + result.credentialInfos().size())
                .toList();
    }
}
