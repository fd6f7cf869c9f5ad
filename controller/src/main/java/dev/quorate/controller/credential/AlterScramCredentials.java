package dev.quorate.controller.credential;

import dev.quorate.controller.decision.Command;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.ScramCredentials;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RemoveUserScramCredentialRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.credential.ScramRules;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.DuplicateResourceException;
import org.apache.kafka.common.errors.ResourceNotFoundException;
import org.apache.kafka.common.errors.UnacceptableCredentialException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** Sets and deletes SCRAM credentials. A request may make one change to each user, and each stands or fails alone. */
public final class AlterScramCredentials
        implements Command<AlterUserScramCredentialsRequestData, AlterUserScramCredentialsResponseData> {
    /** Real salts have a few dozen bytes. A limit keeps any record far below the size of a batch. */
    static final int MAX_SALT_BYTES = 32_767;

    @Override
    public Decision<AlterUserScramCredentialsResponseData> decide(
            Head head, Request<AlterUserScramCredentialsRequestData> request) {
        Outcomes outcomes = new Outcomes(head.image().metadataVersion());
        for (ScramCredentialDeletion deletion : request.data().deletions()) {
            outcomes.attempt(
                    deletion.name(), () -> delete(deletion, head.image().scram()));
        }
        for (ScramCredentialUpsertion upsertion : request.data().upsertions()) {
            outcomes.attempt(upsertion.name(), () -> upsert(upsertion));
        }
        return Decision.of(
                new ArrayList<>(outcomes.records.values()),
                new AlterUserScramCredentialsResponseData().setResults(new ArrayList<>(outcomes.results.values())));
    }

    private static final class Outcomes {
        final Map<String, MetadataRecord> records = new LinkedHashMap<>();
        final Map<String, AlterUserScramCredentialsResult> results = new LinkedHashMap<>();
        private final MetadataVersion version;

        Outcomes(MetadataVersion version) {
            this.version = version;
        }

        /** A user's first error stands. */
        void attempt(String user, Supplier<MetadataRecord> change) {
            if (results.containsKey(user) && !records.containsKey(user)) {
                return;
            }
            AlterUserScramCredentialsResult result =
                    new AlterUserScramCredentialsResult().setUser(user).setErrorMessage(null);
            results.put(user, result);
            try {
                if (records.remove(user) != null) {
                    throw new DuplicateResourceException(
                            "The request changes this user twice. Send one request for each change.");
                }
                if (!version.hasScram()) {
                    throw new UnsupportedVersionException("SCRAM needs metadata.version " + MetadataVersion.V3_5_IV2
                            + ", and the cluster is at " + version + ". Upgrade it.");
                }
                if (user.isEmpty()) {
                    throw new UnacceptableCredentialException("The user name is empty. Give one.");
                }
                records.put(user, change.get());
            } catch (ApiException e) {
                result.setErrorCode(Errors.forException(e).code()).setErrorMessage(e.getMessage());
            }
        }
    }

    private static MetadataRecord delete(ScramCredentialDeletion deletion, ScramCredentials credentials) {
        ScramMechanism mechanism = mechanism(deletion.mechanism());
        if (credentials.get(deletion.name(), deletion.mechanism()) == null) {
            throw new ResourceNotFoundException(
                    "This user has no " + mechanism.mechanismName() + " credential to delete.");
        }
        return new RemoveUserScramCredentialRecord(deletion.name(), deletion.mechanism());
    }

    private static MetadataRecord upsert(ScramCredentialUpsertion upsertion) {
        ScramMechanism mechanism = mechanism(upsertion.mechanism());
        if (!ScramRules.allowsIterations(mechanism, upsertion.iterations())) {
            throw new UnacceptableCredentialException("The credential has " + upsertion.iterations()
                    + " iterations. Use " + ScramRules.iterationRange(mechanism) + ".");
        }
        if (upsertion.salt().length > MAX_SALT_BYTES) {
            throw new UnacceptableCredentialException(
                    "The salt is too long. Use at most " + MAX_SALT_BYTES + " bytes.");
        }
        try {
            return ScramRules.credential(
                    upsertion.name(), mechanism, upsertion.salt(), upsertion.saltedPassword(), upsertion.iterations());
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            // Kafka has no better code for it either, and clients match on codes.
            throw new UnknownServerException(
                    "No keys can be derived from this salted password. It must not be empty.", e);
        }
    }

    private static ScramMechanism mechanism(byte code) {
        return switch (code) {
            case UserScramCredentialRecord.SHA_256 -> ScramMechanism.SCRAM_SHA_256;
            case UserScramCredentialRecord.SHA_512 -> ScramMechanism.SCRAM_SHA_512;
            default ->
                throw new UnsupportedSaslMechanismException(
                        "The mechanism is unknown. Use SCRAM-SHA-256 or SCRAM-SHA-512.");
        };
    }
}
