<?php

// The far end of bridge.py: it loads the user's PHP, and does with it as it is told.

declare(strict_types=1);

namespace TokenWindowBridge;

require __DIR__ . '/php/StandIn.php';
require __DIR__ . '/php/Subject.php';
require __DIR__ . '/php/Objects.php';

ini_set('memory_limit', '512M');
ini_set('error_log', '');
ob_start(); // only what is printed just before the program dies is of any use

// The file is included here, in the global scope, where `global $name` finds its variables.
$tokenwindowSubject = new Subject(json_decode(file_get_contents($argv[1]), true));
try {
    $tokenwindowSubject->prepare();
    require_once $tokenwindowSubject->order['file'];
    $tokenwindowFound = $tokenwindowSubject->find();
} catch (\Throwable $error) {
    Objects::answer(fn () => throw $error);
    exit;
}
(new Objects())->serve($tokenwindowFound);
