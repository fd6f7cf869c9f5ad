package dev.quorate.controller.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.controller.broker.Contact;
import dev.quorate.controller.broker.Contact.Link;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.List;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.junit.jupiter.api.Test;

class LossReportsTest {
    private static final List<Integer> VOTERS = List.of(1, 2, 3, 4);

    private final RegisterBrokerRecord broker =
            new ClusterFixture().withBrokers(101).broker(101);
    private final List<LostBroker> report = List.of(new LostBroker(101, broker.brokerEpoch(), 500));
    private Contact contact = new Contact(Link.CLOSED, 0);
    private final LossReports reports = new LossReports(lost -> contact);

    @Test
    void onlyFreshReportsOfVotersAboutThisIncarnationMakeAMajority() {
        List.of(1, 2, 2, 9).forEach(voter -> reports.weigh(voter, report, 1000));
        reports.weigh(3, List.of(new LostBroker(101, broker.brokerEpoch() - 1, 500)), 1000);
        assertThat(reports.isLostByMajority(broker, VOTERS, 1000)).isFalse();

        reports.weigh(3, report, 1100);
        assertThat(reports.isLostByMajority(broker, VOTERS, 1100)).isTrue();
        assertThat(reports.isLostByMajority(broker, VOTERS, 1000 + LossReports.COUNTS_FOR_MS))
                .isFalse();

        reports.weigh(3, List.of(), 1100);
        assertThat(reports.isLostByMajority(broker, VOTERS, 1100)).isFalse();
    }

    @Test
    void aRequestDismissesALossUnlessItMayBeTheBrokersLastWords() {
        contact = new Contact(Link.OPEN, 500 + LossReports.LATE_REQUEST_MS);
        assertThat(reports.weigh(1, report, 1000)).isEmpty();
        contact = new Contact(Link.CLOSED, 1000);
        assertThat(reports.weigh(1, report, 1000)).isEmpty();
        contact = new Contact(Link.OPEN, 501 + LossReports.LATE_REQUEST_MS);
        assertThat(reports.weigh(1, report, 1000)).isEqualTo(report);
        assertThat(reports.isLostByMajority(broker, List.of(1), 1000)).isFalse();
    }

    @Test
    void aReportTravelsInATag() {
        var message = new ControllerRegistrationRequestData();
        assertThat(LostBroker.in(message)).isEmpty();
        List<LostBroker> lost = List.of(new LostBroker(1, 1L << 40, 3), new LostBroker(4, 5, 6));
        LostBroker.attach(lost, message);
        assertThat(LostBroker.in(message)).isEqualTo(lost);
    }
}
