<?php
// Installs the WordPress in the folder $argv[1], and fills it with the JSON on standard input.
$school = json_decode(stream_get_contents(STDIN), true);
define('WP_INSTALLING', true);
require "$argv[1]/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Schule am Teich', 'redaktion', $school['author']['user_email'], true, '', wp_generate_password());
wp_set_current_user(1);
wp_update_user(['ID' => 1] + $school['author']);
foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $sample) {
    wp_delete_post($sample->ID, true);
}
switch_theme($school['theme']);
$wp_rewrite->set_permalink_structure($school['permalinks']);
create_initial_taxonomies();
update_option('blogdescription', $school['office']);
wp_insert_term($school['tag']['name'], 'post_tag', $school['tag']);

$ids = [];
$urls = ['{home}' => home_url('/')];
foreach ($school['uploads'] as $upload) {
    $urls['{file:' . basename($upload['path']) . '}'] = content_url("uploads/$upload[path]");
}
foreach ($school['entries'] as $entry) {
    // An entry links only to entries before it.
    $entry['post_content'] = strtr($entry['post_content'], $urls);
    $id = $ids[$entry['post_name']] = wp_insert_post(wp_slash($entry + ['post_status' => 'publish']));
    $urls["{page:$entry[post_name]}"] = get_permalink($id);
}
foreach ($school['comments'] as $comment) {
    wp_insert_comment($comment + ['comment_post_ID' => $ids[$comment['on']], 'comment_author' => 'Ein Elternteil']);
}
foreach ($school['uploads'] as $upload) {
    $path = WP_CONTENT_DIR . "/uploads/$upload[path]";
    wp_mkdir_p(dirname($path));
    isset($upload['body']) ? file_put_contents($path, $upload['body']) : imagejpeg(imagecreatetruecolor(8, 8), $path);
    $attachment = ['post_mime_type' => wp_check_filetype($path)['type'], 'post_excerpt' => $upload['caption'] ?? ''];
    wp_insert_attachment($attachment + ['post_title' => basename($path)], $path, $ids[$upload['parent'] ?? ''] ?? 0);
}

// The classic theme's footer: a link, the latest posts, the months and a calendar.
$link = '<a href="' . $urls['{page:kontakt}'] . '">Kontakt</a>';
$blocks = [$link, '<!-- wp:latest-posts /-->', '<!-- wp:archives /-->', '<!-- wp:calendar /-->'];
update_option('widget_block', [2 => ['content' => implode($blocks)], '_multiwidget' => 1]);
update_option('sidebars_widgets', ['sidebar-1' => ['block-2'], 'array_version' => 3]);
update_option('theme_switched', false);
update_option('page_comments', 1);
update_option('comments_per_page', 2);
update_option('comment_registration', 1);  // Each post then links to the login page.
flush_rewrite_rules(false);
delete_option('rewrite_rules');
