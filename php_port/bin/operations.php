<?php

declare(strict_types=1);

// The protocol's operations (docs/protocol.md), each a call to the public API. Arguments arrive by name.

require_once __DIR__ . '/operations/shared.php';

return array_merge(...array_map(
    static fn (string $job): array => require __DIR__ . "/operations/$job.php",
    ['text', 'windows', 'batches', 'sequences', 'instructions', 'files'],
));
