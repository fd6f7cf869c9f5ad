package dev.quorate.controller.feature;

import dev.quorate.controller.decision.Operations;
import dev.quorate.controller.decision.Voters;
import dev.quorate.node.protocol.Call;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Carries an UpdateFeatures request that raises {@code kraft.version} through the controller and then the quorum. */
public record KraftUpgrade(
        Operations operations, Voters voters, Call<UpdateFeaturesRequestData, UpdateFeaturesResponseData> call) {
    /** The quorum is asked first, so that the other features do not change if it would refuse. */
    public void start(UpdateFeatures decision) {
        askQuorum(
                /* validateOnly= */ true,
                () -> operations.submit(
                        call, decision, reply -> askQuorum(call.data().validateOnly(), () -> call.reply(reply))));
    }

    private void askQuorum(boolean validateOnly, Runnable next) {
        voters.upgradeKraftVersion(validateOnly, (error, message) -> {
            if (error == Errors.NONE) {
                next.run();
            } else {
                call.refuse(error, message);
            }
        });
    }
}
