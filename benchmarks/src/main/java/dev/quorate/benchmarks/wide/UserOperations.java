package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.counted;
import static dev.quorate.benchmarks.wide.Operation.numbered;
import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.untimed;
import static dev.quorate.benchmarks.wide.Operation.write;

import java.util.List;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntryData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Quotas, SCRAM credentials and delegation tokens. */
final class UserOperations {
    private static final byte SCRAM = ScramMechanism.SCRAM_SHA_256.type();
    private static final int ITERATIONS = 4096;
    private static final byte[] SECRET = new byte[32];

    private UserOperations() {}

    static List<Operation> lifeOf(int users) {
        return List.of(
                write(
                        counted("AlterClientQuotas, set", users, "user"),
                        users,
                        client -> quotas(users, new OpData().setValue(1e6))),
                write(
                        counted("AlterClientQuotas, remove", users, "user"),
                        users,
                        client -> quotas(users, new OpData().setRemove(true))),
                write(counted("AlterUserScramCredentials, set", users, "user"), users, client -> setCredentials(users)),
                write(
                        counted("AlterUserScramCredentials, remove", users, "user"),
                        users,
                        client -> removeCredentials(users)));
    }

    /** Only a client that has authenticated may ask for these. */
    static List<Operation> lifeOfToken() {
        return List.of(
                write("CreateDelegationToken", 1, client -> new CreateDelegationTokenRequestData()),
                write(
                        "RenewDelegationToken",
                        1,
                        client -> new RenewDelegationTokenRequestData()
                                .setHmac(hmac(client))
                                .setRenewPeriodMs(60_000)),
                write("ExpireDelegationToken", 1, UserOperations::expireToken));
    }

    /** The reads that Kafka's controllers leave to its brokers. */
    static List<Operation> descriptions(int users) {
        return List.of(
                untimed(client -> setCredentials(users)),
                untimed(client -> new CreateDelegationTokenRequestData()),
                read(
                        counted("DescribeUserScramCredentials", users, "user"),
                        client -> new DescribeUserScramCredentialsRequestData().setUsers(null),
                        DescribeUserScramCredentialsResponseData.class,
                        reply -> reply.results().size() == users),
                read(
                        "DescribeDelegationToken",
                        client -> new DescribeDelegationTokenRequestData().setOwners(null),
                        DescribeDelegationTokenResponseData.class,
                        reply -> reply.tokens().size() == 1),
                untimed(UserOperations::expireToken),
                untimed(client -> removeCredentials(users)));
    }

    private static ApiMessage setCredentials(int users) {
        return new AlterUserScramCredentialsRequestData().setUpsertions(numbered(users, UserOperations::credential));
    }

    private static ApiMessage removeCredentials(int users) {
        return new AlterUserScramCredentialsRequestData()
                .setDeletions(numbered(
                        users,
                        i -> new ScramCredentialDeletion().setName(user(i)).setMechanism(SCRAM)));
    }

    private static ApiMessage expireToken(Client client) {
        return new ExpireDelegationTokenRequestData().setHmac(hmac(client)).setExpiryTimePeriodMs(-1);
    }

    private static ApiMessage quotas(int users, OpData change) {
        return new AlterClientQuotasRequestData()
                .setEntries(numbered(
                        users,
                        i -> new EntryData()
                                .setEntity(List.of(
                                        new EntityData().setEntityType("user").setEntityName(user(i))))
                                .setOps(List.of(change.setKey("producer_byte_rate")))));
    }

    private static ScramCredentialUpsertion credential(int number) {
        return new ScramCredentialUpsertion()
                .setName(user(number))
                .setMechanism(SCRAM)
                .setIterations(ITERATIONS)
                .setSalt(SECRET)
                .setSaltedPassword(SECRET);
    }

    private static String user(int number) {
        return "user-" + number;
    }

    private static byte[] hmac(Client client) {
        return client.latest(CreateDelegationTokenResponseData.class).hmac();
    }
}
