package dev.quorate.tools.admin.config;

import dev.quorate.node.catalog.credential.ScramRules;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.Refusals;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** Reads and changes SCRAM credentials. A password is hashed here, and never sent or shown. */
record UserCredentials(Admin admin) {
    private static final Pattern CREDENTIAL =
            Pattern.compile("(?:iterations=(\\d{1,9}),)?password=(.+)", Pattern.DOTALL);

    private record Credential(String user, byte mechanism, int iterations) {}

    static boolean isMechanism(String key) {
        return ScramMechanism.isScram(key);
    }

    /** Null describes every user. */
    void describe(@Nullable String user, Consumer<EntityConfigs> sink) {
        var byUser = new TreeMap<String, Map<String, @Nullable String>>();
        // A Kafka 4.4 controller advertises the API for this, but never answers it.
        for (Credential credential : admin.isAtControllers() ? logged() : asked(user)) {
            if (user == null || user.equals(credential.user)) {
                String mechanism = org.apache.kafka.clients.admin.ScramMechanism.fromType(credential.mechanism)
                        .mechanismName();
                byUser.computeIfAbsent(credential.user, name -> new TreeMap<>())
                        .put(mechanism, "iterations=" + credential.iterations);
            }
        }
        byUser.forEach((name, values) -> {
            var line = new StringJoiner(", ", "SCRAM credential configs for user-principal '" + name + "' are ", "");
            values.forEach((mechanism, iterations) -> line.add(mechanism + "=" + iterations));
            sink.accept(new EntityConfigs(
                    Collections.singletonMap(EntityType.USERS.plural(), name), values, List.of(line.toString())));
        });
    }

    private List<Credential> logged() {
        return admin.image().scram().all().stream()
                .map(record -> new Credential(record.name(), record.mechanism(), record.iterations()))
                .toList();
    }

    private List<Credential> asked(@Nullable String user) {
        var request = new DescribeUserScramCredentialsRequestData()
                .setUsers(
                        user == null
                                ? null
                                : List.of(new DescribeUserScramCredentialsRequestData.UserName().setName(user)));
        var response = admin.client().call(Apis.DESCRIBE_USER_SCRAM_CREDENTIALS, request);
        Refusals.check("read the credentials", response.errorCode(), response.errorMessage());
        var credentials = new ArrayList<Credential>();
        for (var result : response.results()) {
            if (result.errorCode() != Errors.RESOURCE_NOT_FOUND.code()) {
                Refusals.check("read the credentials of " + result.user(), result.errorCode(), result.errorMessage());
                result.credentialInfos()
                        .forEach(info ->
                                credentials.add(new Credential(result.user(), info.mechanism(), info.iterations())));
            }
        }
        return credentials;
    }

    /** Keys are mechanisms, and null deletes. Each goes in a request of its own, since one may name a user only once. */
    void alter(String user, Map<String, @Nullable String> changes) throws GeneralSecurityException {
        var requests = new ArrayList<AlterUserScramCredentialsRequestData>();
        for (var change : changes.entrySet()) {
            ScramMechanism mechanism = ScramMechanism.forMechanismName(change.getKey());
            String value = change.getValue();
            var request = new AlterUserScramCredentialsRequestData();
            if (value == null) {
                request.deletions()
                        .add(new ScramCredentialDeletion().setName(user).setMechanism(mechanism.type()));
            } else {
                request.upsertions().add(hashed(mechanism, value).setName(user));
            }
            requests.add(request);
        }
        for (var request : requests) {
            var results = admin.writeItems(
                    Apis.ALTER_USER_SCRAM_CREDENTIALS, request, reply -> reply.results(), item -> item.errorCode());
            var result = results.get(0);
            Refusals.check("change the credentials of " + user, result.errorCode(), result.errorMessage());
        }
    }

    private static ScramCredentialUpsertion hashed(ScramMechanism mechanism, String value)
            throws GeneralSecurityException {
        Matcher fields = CREDENTIAL.matcher(value);
        OptionalInt parsed =
                fields.matches() ? ScramRules.parseIterations(mechanism, fields.group(1)) : OptionalInt.empty();
        int iterations = parsed.orElseThrow(() -> new CommandException(
                "Write a credential as '" + mechanism.mechanismName() + "=[iterations=8192,password=secret]', with "
                        + ScramRules.iterationRange(mechanism) + " iterations or none."));
        var scram = new ScramFormatter(mechanism);
        byte[] salt = scram.secureRandomBytes();
        return new ScramCredentialUpsertion()
                .setMechanism(mechanism.type())
                .setIterations(iterations)
                .setSalt(salt)
                .setSaltedPassword(scram.saltedPassword(fields.group(2), salt, iterations));
    }
}
