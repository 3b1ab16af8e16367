package io.linekeeper.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.flink.api.common.InvalidProgramException;
import org.junit.jupiter.api.Test;

class LinekeeperJobTest {
  @Test
  void aRefusedConfigurationReachesFlinksClientWithNoStackTrace() {
    assertThatThrownBy(() -> LinekeeperJob.main(new String[] {"--config", "absent.yaml"}))
        .isInstanceOf(InvalidProgramException.class)
        .hasMessageStartingWith("absent.yaml: There is no such file.")
        .hasNoCause()
        .matches(refusal -> refusal.getStackTrace().length == 0);
  }
}
