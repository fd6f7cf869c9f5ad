package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;

final class FindCoordinatorApi extends Api<FindCoordinatorRequestData, FindCoordinatorResponseData> {
    private static final int FIRST_BATCHED = 4;

    FindCoordinatorApi() {
        super(10, "FindCoordinator", new Versions(0, 6, 3), Access.PER_RESOURCE);
    }

    @Override
    protected FindCoordinatorResponseData refuse(FindCoordinatorRequestData request, Refusal refusal) {
        if (refusal.version() < FIRST_BATCHED) {
            return super.refuse(request, refusal).setNodeId(ABSENT).setPort(ABSENT);
        }
        return new FindCoordinatorResponseData()
                .setCoordinators(each(
                        request.coordinatorKeys(),
                        key -> new Coordinator()
                                .setKey(key)
                                .setNodeId(ABSENT)
                                .setPort(ABSENT)
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }
}
