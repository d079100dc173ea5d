<?xml version="1.0"?>
<phpunit bootstrap="tests/bootstrap.php" cacheResult="false" failOnRisky="true" failOnWarning="true"
         convertDeprecationsToExceptions="true">
    <php><ini name="memory_limit" value="512M"/></php>
    <testsuites>
        <testsuite name="tokenwindow"><directory>tests</directory></testsuite>
    </testsuites>
</phpunit>
